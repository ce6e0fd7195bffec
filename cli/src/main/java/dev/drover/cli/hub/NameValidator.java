package dev.drover.cli.hub;

import dev.drover.core.DroverException;
import dev.drover.core.LabelSyntax;
import dev.drover.core.Ownership;
import java.util.Map;

/** Checks names and labels against Kubernetes' rules up front, so that a mistake leaves nothing half written. */
public final class NameValidator {
    private static final String WORD_RULE =
            "up to 63 letters, digits, '-', '_' or '.', with a letter or digit at each end";

    private NameValidator() {}

    public static void requireEdge(String name) {
        if (!LabelSyntax.isDomain(name)) {
            throw new DroverException("'" + name + "' cannot name an edge; use up to 253 lower-case letters, digits,"
                    + " '-' or '.', with a letter or digit at each end");
        }
    }

    static boolean isNamespace(String name) {
        return name.length() <= 63 && name.matches(LabelSyntax.PART);
    }

    public static String requireNamespace(String name) {
        if (!isNamespace(name)) {
            throw new DroverException("'" + name + "' cannot name a namespace; use up to 63 lower-case letters, digits"
                    + " or '-', with a letter or digit at each end");
        }
        return name;
    }

    /** A pull edge's name goes into its mailbox's Namespace name, which is one DNS label. */
    public static void requirePullEdge(String name) {
        int most = 63 - Ownership.MAILBOX_PREFIX.length();
        if (name.length() > most || !name.matches(LabelSyntax.PART)) {
            throw new DroverException("'" + name + "' cannot name a pull edge; use up to " + most
                    + " lower-case letters, digits or '-', with a letter or digit at each end");
        }
    }

    public static void requireLabels(Map<String, String> labels) {
        labels.forEach((key, value) -> {
            if (!LabelSyntax.isKey(key)) {
                throw new DroverException(
                        "'" + key + "' cannot be a label's key; use " + WORD_RULE + ", after an optional DOMAIN/");
            }
            if (!LabelSyntax.isValue(value)) {
                throw new DroverException("'" + value + "' cannot be the value of label " + key + "; use " + WORD_RULE);
            }
        });
    }
}
