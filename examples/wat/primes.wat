;; Counts the primes below a limit of at most 65,536, by the sieve of Eratosthenes. It imports no
;; id, so it is a program: it runs once and returns a result.
(module
  ;; Byte n becomes 1 once n is known to be composite.
  (memory (export "memory") 1)

  (func $strike_multiples (param $prime i32) (param $limit i32)
    (local $multiple i32)
    (local.set $multiple (local.get $prime))
    (loop $next
      (local.set $multiple (i32.add (local.get $multiple) (local.get $prime)))
      (if (i32.lt_u (local.get $multiple) (local.get $limit))
        (then
          (i32.store8 (local.get $multiple) (i32.const 1))
          (br $next)))))

  (func $count_primes (export "main") (param $limit i32) (result i32)
    (local $n i32)
    (local $count i32)
    (local.set $n (i32.const 2))
    (block $done
      (loop $next
        (br_if $done (i32.ge_u (local.get $n) (local.get $limit)))
        (if (i32.eqz (i32.load8_u (local.get $n)))
          (then
            (local.set $count (i32.add (local.get $count) (i32.const 1)))
            (call $strike_multiples (local.get $n) (local.get $limit))))
        (local.set $n (i32.add (local.get $n) (i32.const 1)))
        (br $next)))
    (local.get $count)))
