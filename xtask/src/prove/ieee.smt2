; IEEE 754 floats of one width, held as their bits.

(define-fun float ((x {T})) {F} ({to_fp} x))
(define-fun bits ((x {F})) {T} (ite (fp.isNaN x) {nan} (fp.to_ieee_bv x)))
(define-fun sign ((x {T})) (_ BitVec 1) ((_ extract {top} {top}) x))
(define-fun with_sign ((s (_ BitVec 1)) (x {T})) {T} (concat s ((_ extract {below top} 0) x)))

(define-fun $is_nan ((x {T})) Bool (fp.isNaN (float x)))
(define-fun $is_inf ((x {T})) Bool (fp.isInfinite (float x)))
(define-fun $feq ((x {T}) (y {T})) Bool (fp.eq (float x) (float y)))
(define-fun $flt ((x {T}) (y {T})) Bool (fp.lt (float x) (float y)))
(define-fun $fle ((x {T}) (y {T})) Bool (fp.leq (float x) (float y)))
(define-fun is_negative ((x {T})) Bool (= (sign x) #b1))
(define-fun is_float_power ((x {T})) Bool
  (and (fp.isNormal (float x)) (= ((_ extract {fraction top} 0) x) (_ bv0 {fraction}))))

(define-fun $fneg ((x {T})) {T} (with_sign (bvnot (sign x)) x))
(define-fun $fabs ((x {T})) {T} (with_sign #b0 x))
(define-fun quiet ((x {T})) {T} (ite ($is_nan x) {nan} x))
(define-fun $fadd ((x {T}) (y {T})) {T} (bits (fp.add RNE (float x) (float y))))

; Signs are kept apart from magnitudes, so that a rule about signs needs no multiplier.
(define-fun signed ((x {T}) (y {T}) (size {F})) {T}
  (ite (fp.isNaN size) {nan} (with_sign (bvxor (sign x) (sign y)) (fp.to_ieee_bv size))))
(define-fun size ((x {T})) {F} (float ($fabs x)))
(define-fun $fmul ((x {T}) (y {T})) {T} (signed x y (fp.mul RNE (size x) (size y))))
(define-fun $fdiv ((x {T}) (y {T})) {T} (signed x y (fp.div RNE (size x) (size y))))
(define-fun $fma ((x {T}) (y {T}) (z {T})) {T}
  (bits (fp.fma RNE (float (with_sign (bvxor (sign x) (sign y)) x)) (size y) (float z))))
(define-fun $sqrt ((x {T})) {T} (bits (fp.sqrt RNE (float x))))

(define-fun $floor ((x {T})) {T} (bits (fp.roundToIntegral RTN (float x))))
(define-fun $ceil ((x {T})) {T} (bits (fp.roundToIntegral RTP (float x))))
(define-fun $trunc ((x {T})) {T} (bits (fp.roundToIntegral RTZ (float x))))
(define-fun $round_even ((x {T})) {T} (bits (fp.roundToIntegral RNE (float x))))
(define-fun $round ((x {T})) {T} ($round_even x))
