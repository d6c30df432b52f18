; What follows from the basic operations, for floats and for reals alike.

(define-fun unordered ((x {T}) (y {T})) Bool (or ($is_nan x) ($is_nan y)))
(define-fun $fneu ((x {T}) (y {T})) Bool (not ($feq x y)))
(define-fun $fne ((x {T}) (y {T})) Bool (and ($fneu x y) (not (unordered x y))))
(define-fun $fequ ((x {T}) (y {T})) Bool (or ($feq x y) (unordered x y)))
(define-fun $fltu ((x {T}) (y {T})) Bool (or ($flt x y) (unordered x y)))
(define-fun $fleu ((x {T}) (y {T})) Bool (or ($fle x y) (unordered x y)))

(define-fun $fsub ((x {T}) (y {T})) {T} ($fadd x ($fneg y)))
(define-fun $fract ((x {T})) {T} ($fsub x ($floor x)))
(define-fun $fmod ((x {T}) (y {T})) {T} ($fsub x ($fmul y ($floor ($fdiv x y)))))
(define-fun $fmod.defined ((x {T}) (y {T})) Bool ($fneu y {0.0}))
(define-fun $frem ((x {T}) (y {T})) {T} ($fsub x ($fmul y ($trunc ($fdiv x y)))))
(define-fun $frem.defined ((x {T}) (y {T})) Bool ($fneu y {0.0}))
(define-fun $fsign ((x {T})) {T} (ite ($flt {0.0} x) {1.0} (ite ($flt x {0.0}) ($fneg {1.0}) {0.0})))
(define-fun $fsign.defined ((x {T})) Bool (not ($is_nan x)))
(define-fun $sqrt.defined ((x {T})) Bool (not ($flt x {0.0})))

(define-fun $nmin ((x {T}) (y {T})) {T}
  (quiet (ite (or ($flt y x) ($is_nan x) (and ($feq x y) (is_negative y))) y x)))
(define-fun $nmax ((x {T}) (y {T})) {T} (quiet ($fneg ($nmin ($fneg x) ($fneg y)))))
(define-fun $nclamp ((x {T}) (y {T}) (z {T})) {T} ($nmin ($nmax x y) z))
(define-fun $nclamp.defined ((x {T}) (y {T}) (z {T})) Bool (not ($flt z y)))
(define-fun $fmin ((x {T}) (y {T})) {T} ($nmin x y))
(define-fun $fmin.defined ((x {T}) (y {T})) Bool (not (unordered x y)))
(define-fun $fmax ((x {T}) (y {T})) {T} ($nmax x y))
(define-fun $fmax.defined ((x {T}) (y {T})) Bool (not (unordered x y)))
(define-fun $fclamp ((x {T}) (y {T}) (z {T})) {T} ($nclamp x y z))
(define-fun $fclamp.defined ((x {T}) (y {T}) (z {T})) Bool (and (not ($is_nan x)) ($fle y z)))

(define-fun $mix ((x {T}) (y {T}) (t {T})) {T} ($fadd ($fmul x ($fsub {1.0} t)) ($fmul y t)))
(define-fun $step ((edge {T}) (x {T})) {T} (ite ($flt x edge) {0.0} {1.0}))
(define-fun $smoothstep ((low {T}) (high {T}) (x {T})) {T}
  (let ((t ($nclamp ($fdiv ($fsub x low) ($fsub high low)) {0.0} {1.0})))
    ($fmul ($fmul t t) ($fsub {3.0} ($fmul {2.0} t)))))
(define-fun $smoothstep.defined ((low {T}) (high {T}) (x {T})) Bool (and ($flt low high) (not ($is_nan x))))
(define-fun $radians ((x {T})) {T} ($fmul x {degree}))
(define-fun $degrees ((x {T})) {T} ($fmul x {radian}))
