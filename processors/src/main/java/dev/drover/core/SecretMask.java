package dev.drover.core;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Masks a Secret's values in an error message, since admission policies and users' routes quote their input. */
public final class SecretMask {
    private static final String MASK = "***";
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]+={0,2}");

    private SecretMask() {}

    /** Returns the masked message. It is unchanged unless the object is a Secret. */
    public static String apply(String message, ObjectKey key, CanonicalJson object) {
        if (!key.is(Kind.SECRET)) {
            return message;
        }
        List<String> forms = new ArrayList<>();
        ObjectNode secret = object.tree();
        Map<String, String> data = Json.stringMap(secret.path("data"));
        List<String> values = new ArrayList<>(data.values());
        secret.path("stringData").forEach(plain -> values.add(Json.base64(plain.asText())));
        for (String encoded : values) {
            forms.add(encoded);
            decode(encoded).ifPresent(plain -> {
                String quoted = Json.write(Json.array().textNode(plain));
                forms.addAll(List.of(plain, quoted.substring(1, quoted.length() - 1)));
                Stream<String> lines = plain.lines().map(String::strip);
                lines.filter(line -> line.length() > 3).forEach(forms::add);
            });
        }
        forms.removeIf(String::isBlank);
        forms.sort(Comparator.comparing(String::length).reversed());
        String masked = message;
        for (String form : forms) {
            masked = masked.replace(form, MASK);
        }
        // The edge also knows the values that it held before, which Drover does not.
        return BASE64.matcher(masked).replaceAll(token -> isEncodedText(token.group()) ? MASK : token.group());
    }

    private static boolean isEncodedText(String token) {
        Predicate<String> isText = plain -> plain.chars().allMatch(c -> c < 0x7f && (c >= ' ' || c == '\n'));
        boolean hidesText = token.length() >= 8 && decode(token).filter(isText).isPresent();
        return token.length() % 4 == 0 && (token.endsWith("=") || hidesText);
    }

    private static Optional<String> decode(String encoded) {
        try {
            return Optional.of(new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
