package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Finding;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Report;
import dev.drover.model.Seen;
import dev.drover.model.Survey;
import dev.drover.placement.Selection;
import dev.drover.status.EdgeNotes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One policy's copies, edge by edge. Like {@link Tallies}, it looks at an object's copies again only after a change
 * that concerns them, so a quiet fleet costs a sum. For one thread at a time.
 */
final class Cells {
    private static final List<Census.State> STATES = List.of(Census.State.values());

    /** All that an object's reports depend on. */
    private record Basis(long epoch, long changedAt, Selection selection, String revision) {}

    /** The state of an object's copy on each chosen edge, in their order. */
    private record Line(Basis basis, List<Census.State> states) {}

    private final Store store;
    private final Reports reports;
    private final Policy policy;
    private final Choice choice;
    private Map<ObjectKey, Line> lines = Map.of();

    Cells(Store store, Policy policy) {
        this.store = store;
        this.reports = new Reports(store);
        this.policy = policy;
        this.choice = store.demand().choice(policy);
    }

    /** Whether it is still of use: a policy that is edited, or chooses again, needs new cells. */
    @SuppressWarnings("ReferenceEquality")
    boolean isOf(Policy current) {
        return policy == current && choice.equals(store.demand().choice(current));
    }

    /** For each chosen edge, how many copies are in each state. A kind that the hub cannot list is one more held. */
    @SuppressWarnings("EnumOrdinal") // It is the index into STATES, once for each copy.
    Map<String, Map<String, Integer>> count() {
        Map<ObjectKey, Line> next = new HashMap<>();
        int[][] sums = new int[choice.edges().size()][STATES.size()];
        for (ObjectKey key : store.demand().selections().objectsOf(policy.key())) {
            line(key).ifPresent(line -> {
                next.put(key, line);
                for (int edge = 0; edge < sums.length; edge++) {
                    sums[edge][line.states().get(edge).ordinal()]++;
                }
            });
        }
        lines = next;
        int unlisted = unlisted("").size();
        Map<String, Map<String, Integer>> cells = new HashMap<>();
        for (String edge : choice.edges()) {
            int[] sum = sums[cells.size()];
            sum[Census.State.HELD.ordinal()] += unlisted;
            cells.put(edge, named(sum, edge));
        }
        return cells;
    }

    Set<String> edges() {
        return choice.edges();
    }

    Stream<Finding> problems(String edge) {
        if (!choice.edges().contains(edge)) {
            return Stream.empty();
        }
        Selections selections = store.demand().selections();
        Stream<Finding> ofCopies = selections.objectsOf(policy.key()).stream()
                .flatMap(key -> store.hub().get(key).stream())
                .map(source -> report(edge, source, selections.of(source.key())))
                .flatMap(report -> Stream.concat(report.obstacle().stream(), report.warning().stream())
                        .map(problem -> new Finding(report.copy(), problem)));
        return Stream.concat(ofCopies, unlisted(edge).stream());
    }

    private Optional<Line> line(ObjectKey key) {
        // Read first, so that a change during the count shows in the next.
        long epoch = store.demand().epoch() + store.edges().epoch();
        long changedAt = store.copies().changedAt(key);
        Selection selection = store.demand().selections().of(key);
        return store.hub().get(key).map(source -> {
            Basis basis = new Basis(epoch, changedAt, selection, source.revision());
            Line last = lines.get(key);
            // A Job's report also depends on the record of its run.
            if (last != null && last.basis().equals(basis) && !key.is(Kind.JOB)) {
                return last;
            }
            return new Line(
                    basis,
                    choice.edges().stream()
                            .map(edge -> Census.State.of(report(edge, source, selection)))
                            .toList());
        });
    }

    private Report report(String edge, HubObject source, Selection selection) {
        CopyKey copy = choice.copyOn(edge, source.key());
        return selection.doubtful().contains(policy)
                ? new Report(copy, false, Tallies.doubtOf(policy), Seen.Condition.NONE)
                : reports.of(copy, source);
    }

    private List<Finding> unlisted(String edge) {
        List<Finding> findings = new ArrayList<>();
        store.hub()
                .catalog()
                .resources()
                .forEach((kind, resource) -> Optional.ofNullable(
                                store.hub().listing(kind).problem())
                        .filter(problem -> policy.mightSelect(resource))
                        .ifPresent(problem -> findings.add(new Finding(edge, kind.name(), problem))));
        return findings;
    }

    /** A copy that was ready when its edge last answered takes the edge's state, since it may no longer be. */
    private Map<String, Integer> named(int[] sum, String edge) {
        Optional<Survey.Note> silence =
                EdgeNotes.contact(store.edges().get(edge).health());
        Map<String, Integer> counts = new HashMap<>();
        for (int index = 0; index < sum.length; index++) {
            Census.State state = STATES.get(index);
            if (sum[index] > 0) {
                String word = state == Census.State.READY
                        ? silence.map(Survey.Note::word).orElse(state.word())
                        : state.word();
                counts.merge(word, sum[index], Integer::sum);
            }
        }
        return counts;
    }
}
