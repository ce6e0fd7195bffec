package dev.drover.dialect.kubestellar.template;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.regex.Pattern;

/** Formats and parses floating-point numbers as Go's strconv does, so that results equal KubeStellar's. */
public final class GoFloats {
    private static final Pattern FINITE = Pattern.compile(
            "[-+]?((\\d++\\.?+\\d*+|\\.\\d++)(e[-+]?\\d++)?"
                    + "|0x(\\p{XDigit}++\\.?+\\p{XDigit}*+|\\.\\p{XDigit}++)p[-+]?\\d++)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern INFINITE = Pattern.compile("[-+]?inf(inity)?", Pattern.CASE_INSENSITIVE);

    private GoFloats() {}

    /** Formats as {@code FormatFloat(value, 'g', -1, 64)} does, which writes a million as 1e+06. */
    public static String format(double value) {
        if (Double.isNaN(value)) {
            return "NaN";
        }
        String sign = Math.copySign(1, value) < 0 ? "-" : "";
        if (Double.isInfinite(value)) {
            return sign.isEmpty() ? "+Inf" : "-Inf";
        }
        BigDecimal shortest = shortest(Math.abs(value));
        int exponent = shortest.precision() - shortest.scale() - 1;
        if (exponent >= -4 && exponent < 6) {
            return sign + shortest.toPlainString();
        }
        String mantissa = shortest.scaleByPowerOfTen(-exponent).toPlainString();
        return sign + mantissa + String.format(Locale.ROOT, "e%+03d", exponent);
    }

    /** Before Java 19, Double.toString sometimes has a digit too many. */
    private static BigDecimal shortest(double value) {
        BigDecimal exact = new BigDecimal(value);
        for (int digits = 1; ; digits++) {
            // At a power of two the next double up is the farther one, so rounding up may do where the nearest fails.
            for (RoundingMode mode : List.of(RoundingMode.HALF_EVEN, RoundingMode.UP)) {
                BigDecimal rounded = exact.round(new MathContext(digits, mode));
                if (rounded.doubleValue() == value) {
                    return rounded.stripTrailingZeros();
                }
            }
        }
    }

    /** Parses as ParseFloat does, but takes no underscores. Empty for invalid text or a number out of range. */
    public static OptionalDouble parse(String text) {
        if (INFINITE.matcher(text).matches()) {
            return OptionalDouble.of(text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
        if (text.equalsIgnoreCase("nan")) {
            return OptionalDouble.of(Double.NaN);
        }
        double value = FINITE.matcher(text).matches() ? Double.parseDouble(text) : Double.NaN;
        return Double.isFinite(value) ? OptionalDouble.of(value) : OptionalDouble.empty();
    }
}
