; The meaning of operations, as `$name`. Where one may be undefined, `$name.defined` says when it is
; not; where it may be undefined behaviour, `$name.safe` does.

(define-fun $not ((p Bool)) Bool (not p))
(define-fun $and ((p Bool) (q Bool)) Bool (and p q))
(define-fun $or ((p Bool) (q Bool)) Bool (or p q))
(define-fun $xor ((p Bool) (q Bool)) Bool (xor p q))
(define-fun $xnor ((p Bool) (q Bool)) Bool (= p q))
