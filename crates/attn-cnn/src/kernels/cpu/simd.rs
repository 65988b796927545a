//! Arithmetic on rows of whole lines.
//!
//! Everything is inlined into the function that [`vectorized!`] compiles once for each instruction set.
//! A closure would not inherit that set, so the loops are plain `for`s.

use pulp::Simd;

/// Defines a function whose first parameter, the instruction set, is supplied at run time.
macro_rules! vectorized {
    ($(#[$meta:meta])* $vis:vis fn $name:ident<$life:lifetime>($simd:ident: S $(, $arg:ident: $kind:ty)* $(,)?) $body:block) => {
        $(#[$meta])*
        $vis fn $name<$life>($($arg: $kind),*) {
            struct Call<$life>($($kind),*);

            impl pulp::WithSimd for Call<'_> {
                type Output = ();

                #[inline(always)]
                fn with_simd<S: pulp::Simd>(self, $simd: S) {
                    let Call($($arg),*) = self;
                    $body
                }
            }
            pulp::Arch::new().dispatch(Call($($arg),*))
        }
    };
}
pub(super) use vectorized;

#[inline(always)]
pub(super) fn lanes<S: Simd>(row: &[f32]) -> &[S::f32s] {
    S::as_simd_f32s(row).0
}

#[inline(always)]
pub(super) fn lanes_mut<S: Simd>(row: &mut [f32]) -> &mut [S::f32s] {
    S::as_mut_simd_f32s(row).0
}

/// `sum += row`
#[inline(always)]
pub(super) fn add<S: Simd>(simd: S, sum: &mut [f32], row: &[f32]) {
    for (sum, &value) in lanes_mut::<S>(sum).iter_mut().zip(lanes::<S>(row)) {
        *sum = simd.add_f32s(*sum, value);
    }
}

/// `sum += factor * row`
#[inline(always)]
pub(super) fn add_scaled<S: Simd>(simd: S, sum: &mut [f32], factor: f32, row: &[f32]) {
    let factor = simd.splat_f32s(factor);
    for (sum, &value) in lanes_mut::<S>(sum).iter_mut().zip(lanes::<S>(row)) {
        *sum = simd.mul_add_e_f32s(factor, value, *sum);
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let mut sum = simd.splat_f32s(0.0);
    for (&a, &b) in lanes::<S>(a).iter().zip(lanes::<S>(b)) {
        sum = simd.mul_add_e_f32s(a, b, sum);
    }
    simd.reduce_sum_f32s(sum)
}

#[inline(always)]
pub(super) fn relu<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    simd.max_f32s(simd.splat_f32s(0.0), x)
}

/// Asks for a line to be brought into the second-level cache. Only x86 has the instruction in stable Rust.
#[inline(always)]
#[allow(unsafe_code, unused_variables)]
pub(super) fn prefetch_line(address: *const f32) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch neither reads nor writes the program's memory, nor
    // faults at any address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
}

#[inline(always)]
pub(super) fn prefetch(row: &[f32]) {
    for line in row.chunks_exact(super::recycle::LINE) {
        prefetch_line(line.as_ptr());
    }
}

/// tanh within a relative 5e-7: `x · P(x²) / Q(x²)`, a minimax fit on [-9, 9]. Beyond that, tanh is 1 in `f32`.
#[inline(always)]
pub(super) fn tanh<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const P: [f32; 5] = [1.341_982_6e-8, 2.066_126_6e-5, 3.498_996e-3, 0.133_839_8, 1.0];
    const Q: [f32; 5] = [7.804_731e-7, 3.291_038_7e-4, 2.589_020_7e-2, 0.467_173, 1.0];
    // `x` goes second, because x86 then hands a NaN on.
    let x = simd.min_f32s(simd.splat_f32s(9.0), simd.max_f32s(simd.splat_f32s(-9.0), x));
    let square = simd.mul_f32s(x, x);
    let (mut p, mut q) = (simd.splat_f32s(P[0]), simd.splat_f32s(Q[0]));
    for power in 1..P.len() {
        p = simd.mul_add_e_f32s(p, square, simd.splat_f32s(P[power]));
        q = simd.mul_add_e_f32s(q, square, simd.splat_f32s(Q[power]));
    }
    simd.div_f32s(simd.mul_f32s(x, p), q)
}

/// tanh's derivative, from its value.
#[inline(always)]
pub(super) fn tanh_slope<S: Simd>(simd: S, value: S::f32s) -> S::f32s {
    simd.negate_mul_add_e_f32s(value, value, simd.splat_f32s(1.0))
}

#[inline(always)]
pub(super) fn sigmoid<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    let half = simd.splat_f32s(0.5);
    simd.mul_add_e_f32s(half, tanh(simd, simd.mul_f32s(half, x)), half)
}

/// The instruction sets that this processor has.
#[cfg(test)]
pub(super) fn every_arch() -> Vec<pulp::Arch> {
    #[cfg(target_arch = "x86_64")]
    let narrower = pulp::x86::V3::try_new().map(pulp::Arch::V3);
    #[cfg(not(target_arch = "x86_64"))]
    let narrower = None;
    [pulp::Arch::Scalar, pulp::Arch::new()].into_iter().chain(narrower).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Tanh<'a>(&'a mut [f32]);

    impl pulp::WithSimd for Tanh<'_> {
        type Output = ();

        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) {
            for x in lanes_mut::<S>(self.0) {
                *x = tanh(simd, *x);
            }
        }
    }

    #[test]
    fn tanh_keeps_its_error_bound_on_every_instruction_set() {
        let dense = (-60_000..60_000).map(|step| step as f32 * 2e-4);
        let inputs: Vec<f32> = dense.chain((-64..64).map(|power| 1.7f32.powi(power))).collect();
        for arch in every_arch() {
            let mut outputs = inputs.clone();
            arch.dispatch(Tanh(&mut outputs));
            for (&x, &y) in inputs.iter().zip(&outputs) {
                let exact = f64::from(x).tanh();
                assert!((f64::from(y) - exact).abs() <= 5e-7 * exact.abs(), "{arch:?}: tanh({x}) gave {y}");
            }
        }
    }
}
