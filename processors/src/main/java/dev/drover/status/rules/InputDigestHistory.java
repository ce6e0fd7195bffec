package dev.drover.status.rules;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Remembers, by kind, each digest that a policy's inputs have had since {@code drover wait} began. A status whose
 * digests are all among them describes that moment or a later one, even if the hub has changed again since. The
 * command's one thread uses it.
 */
public final class InputDigestHistory {
    /** Stands for the digest of a kind that has no input. */
    private static final String NONE = "";

    private final Map<String, Set<String>> digestsByKind = new HashMap<>();

    /** Adds one state of the hub, in which these kinds were read. */
    public void add(Set<String> kinds, Map<String, String> digests) {
        kinds.forEach(kind ->
                digestsByKind.computeIfAbsent(kind, same -> new HashSet<>()).add(digests.getOrDefault(kind, NONE)));
    }

    /** The kinds, sorted, for which a status describes an earlier state. Kinds that were never read do not count. */
    public List<String> outdatedKinds(Map<String, String> reported) {
        return digestsByKind.entrySet().stream()
                .filter(each -> !each.getValue().contains(reported.getOrDefault(each.getKey(), NONE)))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }
}
