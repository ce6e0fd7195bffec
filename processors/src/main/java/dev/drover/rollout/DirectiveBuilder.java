package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.rollout.EdgeDirective.Mode;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.rollout.rules.EdgePosition.Stage;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.spi.RevisionHistory;
import dev.drover.state.EdgeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Turns the rollout record that is in force into a directive for each edge, and says which copies that concerns. */
record DirectiveBuilder(RolloutContext context, RolloutInputs inputs, RolloutRecord record) {
    private static final String INTERRUPTED =
            "waits for the edge to report, since it was lost, or its window closed, before it began the change";
    private static final String AWAY = "waits for the edge to report which revision it holds";

    /**
     * The directives of the chosen edges, and of those that the policy has let go of.
     *
     * @param causes why each edge waits, as far as that is known
     * @param departures the edges whose turn to lose their copies has come
     */
    Map<String, EdgeDirective> build(Map<String, String> causes, Set<String> departures, Collection<String> departing) {
        Map<String, EdgeDirective> directives = new HashMap<>();
        Optional<String> undone = record.history().undo().map(undo -> "is rolled back to revision " + undo.to());
        Function<String, String> causeOf = edge -> undone.orElse(causes.getOrDefault(edge, ""));
        departing.forEach(edge -> directives.put(edge, EdgeDirective.without(Mode.KEPT, causeOf.apply(edge))));
        for (String edge : departures) {
            boolean isLost = context.edgeStates.isDown(edge)
                    && !inputs.rollout().windows().isEmpty();
            directives.put(
                    edge,
                    isLost ? EdgeDirective.without(Mode.FROZEN, AWAY) : EdgeDirective.without(Mode.DEPARTING, ""));
        }
        inputs.chosenEdges().forEach(edge -> directives.put(edge, ofChosen(edge, causeOf.apply(edge))));
        return directives;
    }

    private EdgeDirective ofChosen(String edge, String cause) {
        RevisionHistory history = record.history();
        EdgePosition position = record.edges().get(edge);
        if (position != null && position.stage() == Stage.INTERRUPTED) {
            return EdgeDirective.without(Mode.FROZEN, INTERRUPTED);
        }
        boolean isSettled = position != null && position.stage() == Stage.SETTLED;
        boolean yieldsIfEmptied = isSettled
                && position != null
                && position.revision() != history.presentNumber()
                && history.lastGood()
                        .filter(good -> good.number() != position.revision()
                                && inputs.revision(good).isPresent())
                        .isPresent();
        EdgeState state = context.edgeStates.get(edge);
        if (context.hub.transport(edge).hasAgent()) {
            // The agent of a replaced cluster would apply the outdated mailbox before the hub knows that it is empty.
            if (yieldsIfEmptied && state.health().is(EdgeHealth.State.DOWN)) {
                return EdgeDirective.without(Mode.FROZEN, AWAY);
            }
            if (state.connections() == 0 || !state.agent().isListed()) {
                return EdgeDirective.UNDECIDED; // A copy that the agent has yet to report would seem to be missing.
            }
        }
        if (position == null) {
            return EdgeDirective.without(Mode.KEPT, cause);
        }
        String lost = (cause.isEmpty() ? "" : cause + ", and ") + "has lost the stored content of revision "
                + position.revision();
        return inputs.target(history, position.revision(), position.stage() == Stage.UNDOING)
                .map(target -> new EdgeDirective(isSettled ? Mode.KEPT : Mode.ADMITTED, target, cause, yieldsIfEmptied))
                .orElseGet(() -> EdgeDirective.without(Mode.KEPT, cause.isEmpty() ? "" : lost));
    }

    /**
     * The copies that a change of directives concerns, though the gate has not held them. Those are the objects in
     * which an edge's new revision differs from the hub's present ones, and every copy on an edge that is frozen now.
     */
    List<CopyKey> concerned(Map<String, EdgeDirective> before, Map<String, EdgeDirective> after) {
        List<CopyKey> copies = new ArrayList<>();
        Map<Revision, Set<ObjectKey>> differences = new HashMap<>();
        after.forEach((edge, next) -> {
            EdgeDirective last = before.getOrDefault(edge, EdgeDirective.UNDECIDED);
            RevisionTarget target = next.target();
            if (next.mode() == Mode.FROZEN && last.mode() != Mode.FROZEN) {
                context.copiesInReach(inputs.policy(), edge, (object, copy) -> true)
                        .forEach(copies::add);
            } else if (target != null && (next.mode() != last.mode() || !target.equals(last.target()))) {
                differences
                        .computeIfAbsent(target.revision(), inputs.draft().revision()::differences)
                        .forEach(object -> copies.add(new CopyKey(edge, object)));
            }
        });
        return copies;
    }
}
