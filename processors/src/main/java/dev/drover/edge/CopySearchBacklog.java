package dev.drover.edge;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.UnsearchedKinds;
import dev.drover.ledger.Ledger;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Remembers the API groups and kinds that the {@link CopySearch} on one edge could not list, so that they are tried
 * again. Only the edge's own exchange on the {@code edges} queue calls it.
 */
final class CopySearchBacklog {
    /** The ledger's key for the API groups that failed or have a forbidden kind. */
    private static final String KEY = "unsearched";

    private final Map<String, String> failedGroups = new TreeMap<>();
    private final Set<Kind> forbiddenKinds = new HashSet<>();

    /** The ledger does not store why a group is unsearched, so each counts as failed until the next search. */
    void load(Ledger ledger) {
        failedGroups.clear();
        forbiddenKinds.clear();
        Json.strings(ledger.jsonValue(KEY)).forEach(group -> failedGroups.put(group, "it has not been tried again"));
    }

    Ledger saveIn(Ledger ledger) {
        ArrayNode groups = Json.array();
        groups(true).forEach(groups::add);
        return ledger.withValue(KEY, groups);
    }

    boolean hasFailures() {
        return !failedGroups.isEmpty();
    }

    Set<String> groups(boolean includesForbidden) {
        Set<String> groups = new TreeSet<>(failedGroups.keySet());
        if (includesForbidden) {
            forbiddenKinds.forEach(kind -> groups.add(kind.group()));
        }
        return groups;
    }

    /** Replaces what was known of the searched groups. */
    void record(Predicate<String> wasSearched, CopySearch.Result result) {
        failedGroups.keySet().removeIf(wasSearched);
        failedGroups.putAll(result.failedGroups());
        forbiddenKinds.removeIf(kind -> wasSearched.test(kind.group()));
        forbiddenKinds.addAll(result.forbiddenKinds());
    }

    /** A forbidden kind that has come to be watched is left out, since its watch reports on it. */
    UnsearchedKinds describe(Set<Kind> watched) {
        List<String> failures = failedGroups.entrySet().stream()
                .map(group -> "%s (%.150s)".formatted(group.getKey(), group.getValue()))
                .toList();
        List<String> forbidden = forbiddenKinds.stream()
                .filter(kind -> !watched.contains(kind))
                .map(Kind::toString)
                .sorted()
                .toList();
        return new UnsearchedKinds(
                MessageText.oneLine(MessageText.firstFew(failures)), MessageText.firstFew(forbidden));
    }
}
