package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.ListingFailure;
import dev.drover.status.rules.TopProblems;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Every problem that the hub shows at one moment, in the status of its policies and edges. */
public final class ProblemSnapshot {
    /** What makes a problem the same problem. The edge is empty for that of a policy as a whole. */
    public record Trouble(String edge, String object, String reason) {
        @Override
        public String toString() {
            return reason + " of " + object + (edge.isEmpty() ? "" : " on " + edge);
        }

        /** Its place in a list of problems. Empty for a condition, which is in none. */
        private Optional<ProblemEntry> place() {
            return ProblemReason.parse(reason).map(known -> new ProblemEntry(edge, object, new Problem(known, "")));
        }
    }

    /** The policies and the edge whose status shows it. It is a condition of theirs, or in their list. */
    public record Entry(String message, SortedSet<ObjectKey> shownBy, boolean isCondition) {}

    private final Map<Trouble, Entry> entries = new HashMap<>();
    private final Set<String> lostEdges = new HashSet<>();

    /** The last entry of each list that is full. Whatever sorts after it may be there, unseen. */
    private final Map<ObjectKey, ProblemEntry> horizons = new HashMap<>();

    public ProblemSnapshot(Collection<HubObject> policiesAndEdges) {
        policiesAndEdges.forEach(this::read);
    }

    private void read(HubObject object) {
        ObjectKey key = object.key();
        JsonNode status = object.status().tree();
        for (JsonNode condition : status.path("conditions")) {
            if (isTrouble(key, condition)) {
                String edge = key.is(Kind.EDGE) ? key.name() : "";
                add(new Trouble(edge, key.toString(), condition.path("reason").asText()), condition, key, true);
                if (condition.path("type").asText().equals("Ready") && ListingFailure.meansOutage(condition)) {
                    lostEdges.add(edge);
                }
            }
        }
        JsonNode problems = status.path("problems");
        problems.forEach(problem -> add(troubleOf(problem), problem, key, false));
        if (problems.size() >= TopProblems.LIMIT) {
            troubleOf(problems.get(problems.size() - 1)).place().ifPresent(last -> horizons.put(key, last));
        }
    }

    /** A policy's other conditions only sum up its problems. */
    private static boolean isTrouble(ObjectKey key, JsonNode condition) {
        return key.is(Kind.EDGE)
                ? ConditionEvents.isWarning(condition)
                : condition.path("type").asText().equals("Applied")
                        && condition.path("reason").asText().equals("Invalid");
    }

    private static Trouble troubleOf(JsonNode problem) {
        return new Trouble(
                problem.path("cluster").asText(),
                problem.path("object").asText(),
                problem.path("reason").asText());
    }

    private void add(Trouble trouble, JsonNode source, ObjectKey shownBy, boolean isCondition) {
        entries.computeIfAbsent(
                        trouble, same -> new Entry(source.path("message").asText(), new TreeSet<>(), isCondition))
                .shownBy()
                .add(shownBy);
    }

    /** A lost edge is one problem, and not one for each of its copies. */
    public Map<Trouble, Entry> troubles() {
        Map<Trouble, Entry> shown = new HashMap<>(entries);
        shown.entrySet()
                .removeIf(each -> !each.getValue().isCondition()
                        && lostEdges.contains(each.getKey().edge())
                        && each.getKey().reason().equals(ProblemReason.UNREACHABLE.word()));
        return shown;
    }

    /** Whether a problem that was shown has ended. Absence proves nothing on a lost edge, or past a list's end. */
    public boolean hasEnded(Trouble trouble, Entry was) {
        if (entries.containsKey(trouble)) {
            return false;
        }
        if (was.isCondition()) {
            return true;
        }
        boolean isOutOfReach = lostEdges.contains(trouble.edge())
                || entries.containsKey(new Trouble(trouble.edge(), trouble.object(), ProblemReason.UNREACHABLE.word()));
        return !isOutOfReach
                && was.shownBy().stream()
                        .flatMap(list -> Optional.ofNullable(horizons.get(list)).stream())
                        .allMatch(last -> trouble.place()
                                .filter(place -> place.compareTo(last) < 0)
                                .isPresent());
    }
}
