package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.report.rules.ListingFailure;
import dev.drover.status.rules.PolicyStatus;
import dev.drover.status.rules.TopProblems;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Collects the problems that the stored statuses of all policies and EdgeClusters show at one moment. */
public final class ProblemSnapshot {
    /** Identifies a problem across snapshots. The edge is empty for a problem of a policy as a whole. */
    public record ProblemId(String edge, String object, String reason) {
        @Override
        public String toString() {
            return reason + " of " + object + (edge.isEmpty() ? "" : " on " + edge);
        }

        /** The problem's position in a status's list. Empty for a condition, which is in no list. */
        private Optional<ProblemEntry> sortKey() {
            return ProblemReason.parse(reason).map(known -> new ProblemEntry(edge, object, new Problem(known, "")));
        }
    }

    /** A problem's message, the objects whose status shows it, and whether as a condition or in {@code problems}. */
    public record Entry(String message, SortedSet<ObjectKey> shownBy, boolean isCondition) {}

    /**
     * The problems that one stored status shows.
     *
     * @param conditions the conditions that count as problems
     * @param listed the list {@code problems}
     */
    public record Shown(ObjectKey key, List<JsonNode> conditions, List<JsonNode> listed) {
        /** Empty if the status of this policy or EdgeCluster shows no problem. */
        public static Optional<Shown> by(HubObject object) {
            JsonNode status = object.status().tree();
            List<JsonNode> conditions = Conditions.all(status)
                    .filter(condition -> isProblem(object.key(), condition))
                    .toList();
            List<JsonNode> listed = status.path("problems").valueStream().toList();
            return Optional.of(new Shown(object.key(), conditions, listed))
                    .filter(any -> !conditions.isEmpty() || !listed.isEmpty());
        }
    }

    private final Map<ProblemId, Entry> entries = new HashMap<>();
    private final Set<String> lostEdges = new HashSet<>();

    /** The last entry of each list that is full. A problem that sorts after it may exist without being listed. */
    private final Map<ObjectKey, ProblemEntry> lastListed = new HashMap<>();

    public ProblemSnapshot(Collection<Shown> statuses) {
        statuses.forEach(this::read);
    }

    private void read(Shown status) {
        ObjectKey key = status.key();
        for (JsonNode condition : status.conditions()) {
            String edge = key.is(Kind.EDGE) ? key.name() : "";
            add(new ProblemId(edge, key.toString(), Conditions.reason(condition)), condition, key, true);
            if (Conditions.type(condition).equals("Ready") && ListingFailure.meansOutage(condition)) {
                lostEdges.add(edge);
            }
        }
        List<JsonNode> problems = status.listed();
        problems.forEach(problem -> add(idOf(problem), problem, key, false));
        if (problems.size() >= TopProblems.LIMIT) {
            idOf(problems.get(problems.size() - 1)).sortKey().ifPresent(last -> lastListed.put(key, last));
        }
    }

    /** Whether a condition counts as a problem. Any other condition of a policy only sums up its list. */
    private static boolean isProblem(ObjectKey key, JsonNode condition) {
        return key.is(Kind.EDGE)
                ? ConditionEvents.isWarning(condition)
                : Conditions.type(condition).equals("Applied")
                        && Set.of("Invalid", PolicyStatus.NO_GRANT).contains(Conditions.reason(condition));
    }

    private static ProblemId idOf(JsonNode problem) {
        return new ProblemId(Json.text(problem, "cluster"), Json.text(problem, "object"), Json.text(problem, "reason"));
    }

    private void add(ProblemId id, JsonNode source, ObjectKey shownBy, boolean isCondition) {
        entries.computeIfAbsent(id, same -> new Entry(source.path("message").asText(), new TreeSet<>(), isCondition))
                .shownBy()
                .add(shownBy);
    }

    /** All problems, with an unreachable edge as one problem and not as one for each of its copies. */
    public Map<ProblemId, Entry> problems() {
        Map<ProblemId, Entry> shown = new HashMap<>(entries);
        shown.entrySet()
                .removeIf(each -> !each.getValue().isCondition()
                        && lostEdges.contains(each.getKey().edge())
                        && each.getKey().reason().equals(ProblemReason.UNREACHABLE.text()));
        return shown;
    }

    /** Whether a problem that was shown has ended. Absence proves nothing on a lost edge, or past a list's end. */
    public boolean hasEnded(ProblemId id, Entry was) {
        if (entries.containsKey(id)) {
            return false;
        }
        if (was.isCondition()) {
            return true;
        }
        boolean isOutOfReach = lostEdges.contains(id.edge())
                || entries.containsKey(new ProblemId(id.edge(), id.object(), ProblemReason.UNREACHABLE.text()));
        return !isOutOfReach
                && was.shownBy().stream()
                        .flatMap(list -> Optional.ofNullable(lastListed.get(list)).stream())
                        .allMatch(last -> id.sortKey()
                                .filter(sortKey -> sortKey.compareTo(last) < 0)
                                .isPresent());
    }
}
