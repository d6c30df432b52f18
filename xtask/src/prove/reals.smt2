; Real numbers in place of floats. A rule may assume that its pattern divides by no zero.

(define-fun $is_nan ((x Real)) Bool false)
(define-fun $is_inf ((x Real)) Bool false)
(define-fun $feq ((x Real) (y Real)) Bool (= x y))
(define-fun $flt ((x Real) (y Real)) Bool (< x y))
(define-fun $fle ((x Real) (y Real)) Bool (<= x y))
(define-fun is_negative ((x Real)) Bool (< x 0.0))

(define-fun $fneg ((x Real)) Real (- x))
(define-fun $fabs ((x Real)) Real (ite (< x 0.0) (- x) x))
(define-fun quiet ((x Real)) Real x)
(define-fun $fadd ((x Real) (y Real)) Real (+ x y))
(define-fun $fmul ((x Real) (y Real)) Real (* x y))
(define-fun $fdiv ((x Real) (y Real)) Real (/ x y))
(define-fun $fdiv.safe ((x Real) (y Real)) Bool (distinct y 0.0))
(define-fun $fma ((x Real) (y Real) (z Real)) Real (+ (* x y) z))

(define-fun $floor ((x Real)) Real (to_real (to_int x)))
(define-fun $ceil ((x Real)) Real (- ($floor (- x))))
(define-fun $trunc ((x Real)) Real (ite (< x 0.0) ($ceil x) ($floor x)))
