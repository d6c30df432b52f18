; Integers of one width. Counts of bits come as 64 bits, whatever their own width.

(define-fun $ineg ((x {T})) {T} (bvneg x))
(define-fun $iadd ((x {T}) (y {T})) {T} (bvadd x y))
(define-fun $isub ((x {T}) (y {T})) {T} (bvsub x y))
(define-fun $imul ((x {T}) (y {T})) {T} (bvmul x y))

(define-fun divides ((x {T}) (y {T})) Bool (and (distinct y {0}) (or (distinct x {MIN}) (distinct y {-1}))))
(define-fun $udiv ((x {T}) (y {T})) {T} (bvudiv x y))
(define-fun $udiv.safe ((x {T}) (y {T})) Bool (distinct y {0}))
(define-fun $umod ((x {T}) (y {T})) {T} (bvurem x y))
(define-fun $umod.safe ((x {T}) (y {T})) Bool (distinct y {0}))
(define-fun $sdiv ((x {T}) (y {T})) {T} (bvsdiv x y))
(define-fun $sdiv.safe ((x {T}) (y {T})) Bool (divides x y))
(define-fun $srem ((x {T}) (y {T})) {T} (bvsrem x y))
(define-fun $srem.safe ((x {T}) (y {T})) Bool (divides x y))
(define-fun $smod ((x {T}) (y {T})) {T} (bvsmod x y))
(define-fun $smod.safe ((x {T}) (y {T})) Bool (divides x y))

(define-fun $sabs ((x {T})) {T} (ite (bvslt x {0}) (bvneg x) x))
(define-fun $ssign ((x {T})) {T} (ite (bvslt x {0}) {-1} (ite (= x {0}) {0} {1})))
(define-fun $umin ((x {T}) (y {T})) {T} (ite (bvult x y) x y))
(define-fun $smin ((x {T}) (y {T})) {T} (ite (bvslt x y) x y))
(define-fun $umax ((x {T}) (y {T})) {T} (ite (bvult x y) y x))
(define-fun $smax ((x {T}) (y {T})) {T} (ite (bvslt x y) y x))
(define-fun $uclamp ((x {T}) (y {T}) (z {T})) {T} ($umin ($umax x y) z))
(define-fun $uclamp.defined ((x {T}) (y {T}) (z {T})) Bool (bvule y z))
(define-fun $sclamp ((x {T}) (y {T}) (z {T})) {T} ($smin ($smax x y) z))
(define-fun $sclamp.defined ((x {T}) (y {T}) (z {T})) Bool (bvsle y z))

(define-fun $inot ((x {T})) {T} (bvnot x))
(define-fun $iand ((x {T}) (y {T})) {T} (bvand x y))
(define-fun $ior ((x {T}) (y {T})) {T} (bvor x y))
(define-fun $ixor ((x {T}) (y {T})) {T} (bvxor x y))

(define-fun narrow ((x {T}) (n Count)) {T} ((_ extract {top} 0) n))
(define-fun amount ((x {T}) (n Count)) {T} (bvand (narrow x n) (_ bv{top} {width})))
(define-fun $shl ((x {T}) (n Count)) {T} (bvshl x (amount x n)))
(define-fun $shl.defined ((x {T}) (n Count)) Bool (bvult n (_ bv{width} 64)))
(define-fun $ushr ((x {T}) (n Count)) {T} (bvlshr x (amount x n)))
(define-fun $ushr.defined ((x {T}) (n Count)) Bool ($shl.defined x n))
(define-fun $sshr ((x {T}) (n Count)) {T} (bvashr x (amount x n)))
(define-fun $sshr.defined ((x {T}) (n Count)) Bool ($shl.defined x n))

(define-fun field ((x {T}) (at Count) (n Count)) Bool
  (and (bvule at (_ bv{width} 64)) (bvule n (bvsub (_ bv{width} 64) at))))
(define-fun low ((x {T}) (n Count)) {T} (bvnot (bvshl {-1} (narrow x n))))
(define-fun $bitfield_insert ((x {T}) (y {T}) (at Count) (n Count)) {T}
  (let ((place (bvshl (low x n) (narrow x at))))
    (ite (field x at n) (bvor (bvand x (bvnot place)) (bvand (bvshl y (narrow x at)) place)) x)))
(define-fun $bitfield_insert.defined ((x {T}) (y {T}) (at Count) (n Count)) Bool (field x at n))
(define-fun $bitfield_uextract ((x {T}) (at Count) (n Count)) {T}
  (ite (field x at n) (bvand (bvlshr x (narrow x at)) (low x n)) {0}))
(define-fun $bitfield_uextract.defined ((x {T}) (at Count) (n Count)) Bool (field x at n))
(define-fun $bitfield_sextract ((x {T}) (at Count) (n Count)) {T}
  (let ((rest (bvsub (_ bv{width} {width}) (narrow x n))))
    (bvashr (bvshl ($bitfield_uextract x at n) rest) rest)))
(define-fun $bitfield_sextract.defined ((x {T}) (at Count) (n Count)) Bool (field x at n))

(define-fun $bit_reverse ((x {T})) {T} (concat {bits}))
(define-fun $bit_count ((x {T})) {T} (bvadd {wide bits}))
(define-fun $find_umsb ((x {T})) {T} {highest})
(define-fun $find_smsb ((x {T})) {T} ($find_umsb (ite (bvslt x {0}) (bvnot x) x)))
(define-fun $find_lsb ((x {T})) {T} ($find_umsb (bvand x (bvneg x))))

(define-fun $ieq ((x {T}) (y {T})) Bool (= x y))
(define-fun $ine ((x {T}) (y {T})) Bool (distinct x y))
(define-fun $ult ((x {T}) (y {T})) Bool (bvult x y))
(define-fun $ule ((x {T}) (y {T})) Bool (bvule x y))
(define-fun $slt ((x {T}) (y {T})) Bool (bvslt x y))
(define-fun $sle ((x {T}) (y {T})) Bool (bvsle x y))

(define-fun is_power ((x {T})) Bool (and (distinct x {0}) (= (bvand x (bvsub x {1})) {0})))
