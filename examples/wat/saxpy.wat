;; y = a * x + y, on vectors of up to 4,096 floats. This is plain Gasm: it passes `check --strict`.
(module
  (import "gasm" "global_invocation_id_x" (global $id i32))
  (memory (export "memory") 1)
  (global $x (export "x") i32 (i32.const 0))
  (global $y (export "y") i32 (i32.const 16384))

  (func $saxpy (export "main") (param $a f32) (param $count i32)
    (local $offset i32)
    (br_if 0 (i32.ge_u (global.get $id) (local.get $count)))
    (local.set $offset (i32.shl (global.get $id) (i32.const 2)))
    (f32.store (i32.add (global.get $y) (local.get $offset))
      (f32.add
        (f32.mul (local.get $a) (f32.load (i32.add (global.get $x) (local.get $offset))))
        (f32.load (i32.add (global.get $y) (local.get $offset)))))))
