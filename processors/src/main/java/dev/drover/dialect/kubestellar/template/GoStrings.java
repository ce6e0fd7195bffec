package dev.drover.dialect.kubestellar.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;

/** Unescapes and quotes Go string literals, and validates printf formats, for Go templates. */
final class GoStrings {
    private static final String ESCAPES = "abfnrtv\\\"";
    private static final String ESCAPED = "\007\b\f\n\r\t\013\\\"";

    private GoStrings() {}

    /** The value of an interpreted literal's body. Empty if Go refuses it, or if its bytes are not UTF-8. */
    static Optional<String> unescape(String body) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int at = 0;
        for (int slash = body.indexOf('\\'); slash >= 0; slash = body.indexOf('\\', at)) {
            bytes.writeBytes(body.substring(at, slash).getBytes(UTF_8));
            at = slash + 1 < body.length() ? readEscape(body, slash + 1, bytes) : -1;
            if (at < 0) {
                return Optional.empty();
            }
        }
        bytes.writeBytes(body.substring(at).getBytes(UTF_8));
        try {
            ByteBuffer encoded = ByteBuffer.wrap(bytes.toByteArray());
            return Optional.of(UTF_8.newDecoder().decode(encoded).toString());
        } catch (CharacterCodingException notUtf8) {
            return Optional.empty();
        }
    }

    /** Gives the offset after the escape, or -1 for a bad one. */
    private static int readEscape(String body, int at, ByteArrayOutputStream bytes) {
        char kind = body.charAt(at);
        if (ESCAPES.indexOf(kind) >= 0) {
            bytes.write(ESCAPED.charAt(ESCAPES.indexOf(kind)));
            return at + 1;
        }
        boolean isCodePoint = kind == 'u' || kind == 'U';
        int end = at + (isCodePoint ? (kind == 'u' ? 5 : 9) : 3);
        long value = isCodePoint || kind == 'x' ? number(body, at + 1, end, 16) : number(body, at, end, 8);
        boolean isSurrogate = value >= Character.MIN_SURROGATE && value <= Character.MAX_SURROGATE;
        if (value < 0 || value > (isCodePoint ? Character.MAX_CODE_POINT : 0xFF) || isSurrogate) {
            return -1;
        }
        if (isCodePoint) {
            bytes.writeBytes(Character.toString((int) value).getBytes(UTF_8));
        } else {
            bytes.write((int) value);
        }
        return end;
    }

    private static long number(String text, int from, int to, int radix) {
        boolean isNumber = to <= text.length()
                && text.substring(from, to).chars().allMatch(c -> c < 0x80 && Character.digit(c, radix) >= 0);
        return isNumber ? Long.parseLong(text, from, to, radix) : -1;
    }

    /** Quotes as Go's strconv.Quote does. */
    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().forEach(c -> {
            if (ESCAPED.indexOf(c) >= 0) {
                quoted.append('\\').append(ESCAPES.charAt(ESCAPED.indexOf(c)));
            } else if (isPrintable(c)) {
                quoted.appendCodePoint(c);
            } else if (c < 0x80) {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(c, 2));
            } else if (Character.isBmpCodePoint(c)) {
                quoted.append("\\u").append(HexFormat.of().toHexDigits(c, 4));
            } else {
                quoted.append("\\U").append(HexFormat.of().toHexDigits(c, 8));
            }
        });
        return quoted.append('"').toString();
    }

    private static boolean isPrintable(int codePoint) {
        return switch (Character.getType(codePoint)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.PRIVATE_USE,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> codePoint == ' ';
            default -> true;
        };
    }

    /** The error in a printf format for this many values, if any. The error does not quote the format. */
    static Optional<String> formatError(String format, int values) {
        int verbs = 0;
        for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', at + 2)) {
            if (format.startsWith("%s", at) || format.startsWith("%q", at)) {
                verbs++;
            } else if (!format.startsWith("%%", at)) {
                return Optional.of("printf supports only %s, %q and %%");
            }
        }
        return verbs == values
                ? Optional.empty()
                : Optional.of("printf needs one argument for each verb, and has " + values + " for " + verbs);
    }
}
