package dev.drover.kube.config;

import dev.drover.core.DroverException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A command line that the operator defines as {@code drover.edge.exec.NAME}, and that prints an edge's credentials. No
 * message quotes the command line, since its arguments may be secret.
 */
public record CredentialCommand(String name, List<String> words) {
    public static final String PROPERTY = "drover.edge.exec.";
    public static final String NAME_RULE = "at most 63 lower-case letters, digits and inner hyphens";

    private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");
    private static final Pattern WORD = Pattern.compile("(?:[^\\p{javaWhitespace}'\"]++|" + QUOTED + ")++");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{edge\\.(?:name|labels\\.([-\\w./]+))}");
    private static final String PLACEHOLDER_START = "${edge.";

    public static boolean isName(String name) {
        return NAME.matcher(name).matches();
    }

    /** Splits at white space. Single or double quotes hold a word together, and nothing else is special. */
    public static CredentialCommand parse(String name, String line) {
        String unquoted = QUOTED.matcher(line).replaceAll("");
        if (unquoted.contains("'") || unquoted.contains("\"")) {
            throw invalid(name, "has a quote that is not closed; close it");
        }
        List<String> words = WORD.matcher(line)
                .results()
                .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                .toList();
        if (words.isEmpty() || words.get(0).isEmpty()) {
            throw invalid(name, "is empty; give it a program and its arguments");
        }
        if (words.get(0).contains(PLACEHOLDER_START)) {
            throw invalid(name, "has a placeholder in the program's name; use them in arguments only");
        }
        if (words.stream()
                .anyMatch(each -> PLACEHOLDER.matcher(each).replaceAll("").contains(PLACEHOLDER_START))) {
            throw invalid(name, "has an unknown placeholder; use ${edge.name} or ${edge.labels.KEY}");
        }
        return new CredentialCommand(name, words);
    }

    /** Expands the placeholders for one edge. A value stays inside its argument, and is not expanded again. */
    List<String> wordsFor(String edge, Map<String, String> labels) {
        Function<MatchResult, String> expand =
                found -> Matcher.quoteReplacement(found.group(1) == null ? edge : label(labels, found.group(1)));
        return words.stream()
                .map(word -> PLACEHOLDER.matcher(word).replaceAll(expand))
                .toList();
    }

    private String label(Map<String, String> labels, String key) {
        String value = labels.get(key);
        if (value == null) {
            throw new DroverException(this + " needs the label " + key + "; add it to the EdgeCluster");
        }
        return value;
    }

    private static DroverException invalid(String name, String fault) {
        return new DroverException(PROPERTY + name + " " + fault);
    }

    @Override
    public String toString() {
        return "the credential command " + name;
    }
}
