package dev.drover.kubestellar;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What Kubernetes takes for a label. */
final class LabelSyntax {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?");
    private static final Pattern PART = Pattern.compile("[a-z0-9]([-a-z0-9]*[a-z0-9])?");
    private static final int LONGEST_PREFIX = 253;

    private LabelSyntax() {}

    static boolean isKey(String text) {
        int slash = text.indexOf('/');
        return slash <= LONGEST_PREFIX
                && NAME.matcher(text.substring(slash + 1)).matches()
                && (slash < 0
                        || Stream.of(text.substring(0, slash).split("\\.", -1)).allMatch(PART.asMatchPredicate()));
    }

    static boolean isValue(String text) {
        return text.isEmpty() || NAME.matcher(text).matches();
    }
}
