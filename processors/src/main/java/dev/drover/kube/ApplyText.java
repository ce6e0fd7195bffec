package dev.drover.kube;

import java.util.HexFormat;

/** Escapes JSON for the body of a server-side apply, which an API server parses as YAML. */
public final class ApplyText {
    /** YAML accepts a key of over 1,024 characters only after a question mark. An escape makes a character six. */
    private static final int LONGEST_PLAIN_KEY = 1024 / 6 - 2;

    private ApplyText() {}

    /** The JSON must be compact, as Drover writes it. It may be a fragment that starts and ends between tokens. */
    public static String of(String json) {
        return withEscapes(withExplicitKeys(json));
    }

    private static String withExplicitKeys(String json) {
        StringBuilder yaml = new StringBuilder();
        int from = 0;
        int open = json.indexOf('"');
        while (open >= 0) {
            int close = open + 1;
            while (json.charAt(close) != '"') {
                close += json.charAt(close) == '\\' ? 2 : 1;
            }
            if (close - open > LONGEST_PLAIN_KEY && json.startsWith(":", close + 1)) {
                yaml.append(json, from, open).append("? ");
                from = open;
            }
            open = json.indexOf('"', close + 1);
        }
        return yaml.isEmpty() ? json : yaml.append(json, from, json.length()).toString();
    }

    /** YAML refuses or folds some characters that JSON leaves raw. */
    private static String withEscapes(String json) {
        StringBuilder yaml = new StringBuilder();
        int from = 0;
        for (int at = 0; at < json.length(); at++) {
            char c = json.charAt(at);
            if (c >= 0x7f && (c <= 0x9f || c == 0x2028 || c == 0x2029 || c == 0xfeff || c >= 0xfffe)) {
                yaml.append(json, from, at).append("\\u").append(HexFormat.of().toHexDigits(c));
                from = at + 1;
            }
        }
        return from == 0 ? json : yaml.append(json, from, json.length()).toString();
    }
}
