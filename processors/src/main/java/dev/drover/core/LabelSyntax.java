package dev.drover.core;

import java.util.regex.Pattern;

/** Validates label keys, label values and DNS subdomain names by Kubernetes' rules. */
public final class LabelSyntax {
    /** One part of a DNS name, of any length. */
    public static final String PART = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";

    private static final Pattern DOMAIN = Pattern.compile(PART + "(\\." + PART + ")*");
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");

    private LabelSyntax() {}

    public static boolean isDomain(String text) {
        return text.length() <= 253 && DOMAIN.matcher(text).matches();
    }

    public static boolean isKey(String text) {
        int slash = text.indexOf('/');
        return (slash < 0 || isDomain(text.substring(0, slash)))
                && NAME.matcher(text.substring(slash + 1)).matches();
    }

    public static boolean isValue(String text) {
        return text.isEmpty() || NAME.matcher(text).matches();
    }
}
