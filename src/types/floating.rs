//! A `float` or a `double` as Java 11 and 17 write it. That is nearly always the fewest digits that
//! identify the number, but they write 1e23 as `9.999999999999999E22`.

use num_bigint::BigUint;

use super::number;

pub fn java_double(value: f64) -> String {
    write(value, f64::MANTISSA_DIGITS, format!("{:e}", value.abs()))
}

pub fn java_float(value: f32) -> String {
    write(value.into(), f32::MANTISSA_DIGITS, format!("{:e}", value.abs()))
}

/// At least two digits; plain from 0.001 to ten million. `precision` is the type's, in bits.
fn write(value: f64, precision: u32, shortest: String) -> String {
    let (sign, size) = (if value.is_sign_negative() { "-" } else { "" }, value.abs());
    if !value.is_finite() {
        return if value.is_nan() { "NaN".to_owned() } else { format!("{sign}Infinity") };
    }
    let scientific = whole_digits(size, precision)
        .or_else(|| cautious_digits(size, precision, shortest.find('e')?))
        .unwrap_or_else(|| if shortest.contains('.') { shortest } else { format!("{size:.1e}") });
    let (digits, exponent) = number::digits_and_exponent(&scientific);
    let plain = (-3..7).contains(&exponent);
    let mantissa = number::with_point(&digits, if plain { exponent } else { 0 });
    let fraction = if mantissa.contains('.') { "" } else { ".0" };
    if plain {
        format!("{sign}{mantissa}{fraction}")
    } else {
        format!("{sign}{mantissa}{fraction}E{exponent}")
    }
}

/// A large whole number that fits a `long` has more digits than it needs. Java rounds off only as many
/// as a quarter of the gap to the next such number has, less one.
fn whole_digits(size: f64, precision: u32) -> Option<String> {
    let whole = u64::try_from(size as i64).ok().filter(|&whole| whole < i64::MAX.unsigned_abs())?;
    let spare_bits = whole.checked_ilog2()?.checked_sub(precision)?;
    let unit = 10_u64.pow((1_u64 << spare_bits.saturating_sub(1)).ilog10());
    Some(format!("{:e}", (whole + unit / 2) / unit * unit))
}

/// Java adds digits until they are within half the gap to the next number, and rounds a tie to even. It takes
/// a power of two to have half the gap that it has. Where it calculates in a `long`, exactly half way is not
/// near enough, and the long may overflow. `None` if none of that can matter, given the length of the `fewest` digits.
fn cautious_digits(size: f64, precision: u32, fewest: usize) -> Option<String> {
    let (fraction, top) = libm::frexp(size);
    let is_power = fraction == 0.5;
    let may_tie =
        fewest > precision as usize * 3 / 10 && libm::ldexp(size, precision as i32 / 2).fract() == 0.0;
    if !may_tie && top < 64 && (!is_power || (-9..24).contains(&top)) {
        return None;
    }
    let lowest = if precision == f32::MANTISSA_DIGITS { f32::MIN_EXP } else { f64::MIN_EXP };
    // A tangent to the logarithm. When it is too high, the first digit is 0.
    let tangent = (fraction * 2.0 - 1.5) * 0.289_529_654 + 0.176_091_259;
    let mut exponent = (tangent + f64::from(top - 1) * std::f64::consts::LOG10_2).floor() as i32;
    let scaled = |twos: i32, tens: i32| BigUint::from(10_u8).pow(tens.max(0) as u32) << twos.max(0);
    // The number is `rest / unit` times ten to the `exponent`, give or take `margin / unit`.
    let margin_bits = precision as i32 + (top - lowest).min(0) + 1 + i32::from(is_power);
    let mut margin = scaled(top - margin_bits, -exponent);
    let mut rest = &margin * libm::ldexp(fraction, margin_bits) as u64;
    let unit = scaled(margin_bits - top, exponent);
    let shared = margin.trailing_zeros()?.min(unit.trailing_zeros()?);
    let is_in_long = (&unit * 10_u8).bits() < 64 + shared;
    let long = |number: &BigUint| ((number * 10_u8) >> shared).iter_u64_digits().next().unwrap_or(0) as i64;
    let mut digits = 0_u64;
    for count in 1.. {
        digits = digits * 10 + u64::try_from(&rest / &unit).ok()?;
        rest %= &unit;
        let (may_round_down, may_round_up) = match long(&margin) {
            _ if !is_in_long => (rest < margin, &rest + &margin >= unit),
            ..=0 => (true, true),
            margin => (long(&rest) < margin, long(&rest).wrapping_add(margin) > long(&unit)),
        };
        if count > 1 && (may_round_down || may_round_up) {
            let half = (rest << 1_u8).cmp(&unit);
            let is_nearer_up = half.is_gt() || half.is_eq() && digits % 2 == 1;
            digits += u64::from(may_round_up && (!may_round_down || is_nearer_up));
            exponent += digits.checked_ilog10()? as i32 + 1 - count;
            break;
        }
        (rest, margin) = (rest * 10_u8, margin * 10_u8);
    }
    Some(format!("{digits}e{exponent}"))
}
