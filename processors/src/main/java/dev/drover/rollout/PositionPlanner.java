package dev.drover.rollout;

import dev.drover.core.EdgeHealth;
import dev.drover.core.ObjectKey;
import dev.drover.rollout.EdgeObserver.Observation;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.rollout.rules.EdgePosition.Fact;
import dev.drover.rollout.rules.EdgePosition.Stage;
import dev.drover.rollout.rules.RolloutRecord;
import dev.drover.rollout.rules.StartRules;
import dev.drover.rollout.rules.WaveMember;
import dev.drover.rollout.rules.WaveMember.Slot;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.rollout.rules.WavePlanner;
import dev.drover.rollout.rules.WavePlanner.WavePlan;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutWait;
import dev.drover.state.EdgeState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out which revision each edge of one policy is on, and which edges are to get another. Only the {@link
 * RolloutReconciler} calls it, under its lock.
 */
final class PositionPlanner {
    /**
     * The result of planning.
     *
     * @param observed the record with what the edges have shown, which may come into force before it is stored
     * @param proposed that record with the decisions that must be stored before they are acted on
     */
    record Plan(
            RolloutRecord observed,
            RolloutRecord proposed,
            List<Observation> observations,
            List<WaveMember> members,
            WavePlan waves) {}

    private final RolloutContext context;
    private final EdgeObserver observer;
    private final ReplicaCoverage coverage;

    /** The edges that the policy's status gave a slot at the start. A slot counts while the record lacks its edge. */
    private final Set<String> savedSlots;

    /** The edges that the policy has let go of, and whose turn to lose their copies has come. */
    private final Set<String> departures = new HashSet<>();

    PositionPlanner(RolloutContext context, EdgeObserver observer, Optional<RolloutProgress> saved) {
        this.context = context;
        this.observer = observer;
        this.coverage = new ReplicaCoverage(context);
        this.savedSlots = new HashSet<>(saved.map(RolloutProgress::inFlight).orElse(List.of()));
    }

    Set<String> departures() {
        return departures;
    }

    /** Empty before the first revision, and while the revision to plan for is lost. */
    Optional<Plan> plan(RolloutInputs inputs, RolloutRecord record, StartRules starts) {
        RevisionHistory history = record.history();
        Optional<RevisionHistory.Undo> undo = history.undo();
        int goal = undo.map(RevisionHistory.Undo::to).orElse(history.presentNumber());
        return inputs.target(history, goal, undo.isPresent())
                .map(target -> undo.isPresent()
                        ? planUndo(inputs, record, target)
                        : planWaves(inputs, record, target, starts));
    }

    /** An undo knows no waves. An edge that the policy lets go of meanwhile keeps its copies until the undo ends. */
    private Plan planUndo(RolloutInputs inputs, RolloutRecord record, RevisionTarget target) {
        List<Observation> observations = observer.observe(
                inputs.rollout(), inputs.perEdge(), edge -> inputs.perEdge().at(edge, target, inputs.store()));
        departures.clear();
        Map<String, EdgePosition> positions = new HashMap<>(record.edges());
        positions
                .keySet()
                .retainAll(observations.stream().map(Observation::name).collect(Collectors.toSet()));
        RolloutRecord observed = new RolloutRecord(record.history(), positions);
        List<WaveMember> members = observations.stream()
                .filter(each -> !each.isDeparting())
                .map(each -> member(inputs, each, each.state(), Slot.NONE))
                .toList();
        WavePlan waves = WavePlanner.ofUndo(
                inputs.rollout(), members, record.history().undo().orElseThrow().to());
        return new Plan(observed, observed.undoneOn(inputs.chosenEdges()), observations, members, waves);
    }

    private Plan planWaves(RolloutInputs inputs, RolloutRecord record, RevisionTarget target, StartRules starts) {
        RevisionHistory history = record.history();
        int present = history.presentNumber();
        Set<ObjectKey> unstored = target.revision().differences(inputs.draft().revision());
        List<Observation> observations = observer.observe(
                inputs.rollout(),
                inputs.perEdge(),
                edge -> inputs.perEdge().atPresent(edge, target, inputs.store(), unstored));
        Map<String, EdgePosition> positions = new HashMap<>();
        List<WaveMember> members = new ArrayList<>();
        for (Observation each : observations) {
            Optional<EdgePosition> position = position(inputs, record, each, starts);
            position.ifPresent(known -> positions.put(each.name(), known));
            if (!(each.isDeparting() && awaitsOnlyItsReplacement(inputs, each.name()))) {
                members.add(member(inputs, each, position, present));
            }
        }
        RolloutSnapshot snapshot = inputs.perEdge().snapshot();
        coverage.observe(snapshot);
        WavePlan waves = new WavePlanner(
                        inputs.rollout(),
                        inputs.policy().tolerance(),
                        member -> member.isDeparting() && !unstored.isEmpty()
                                ? Optional.of(awaitingCut(member))
                                : obstacle(inputs, member, starts, isOn(positions.get(member.edge()), present)),
                        wave -> coverage.untried(snapshot, members, wave)
                                .filter(workload -> !unstored.contains(workload))
                                .or(() -> coverage.storedWithoutReplicas(unstored, members, wave)))
                .plan(members);
        // An edge that is lost stays listed, so that its mailbox stops asking for the withdrawals.
        departures.removeIf(edge -> inputs.chosenEdges().contains(edge)
                || !(context.edgeStates.isDown(edge) || awaitsOnlyItsReplacement(inputs, edge)));
        members.stream()
                .filter(member -> member.isDeparting() && waves.admitted().contains(member.edge()))
                .forEach(member -> departures.add(member.edge()));
        RolloutRecord observed = new RolloutRecord(history, positions);
        return new Plan(observed, decide(inputs, observed, observations, waves), observations, members, waves);
    }

    /** No wave waits for such an edge, and it takes no slot, since its replacement may be the next in line. */
    private boolean awaitsOnlyItsReplacement(RolloutInputs inputs, String edge) {
        return departures.contains(edge) && context.isInOverlap(inputs.policy(), edge);
    }

    /** An edge may be let go of together with a change, which the earlier waves must then pass first. */
    private static RolloutWait awaitingCut(WaveMember member) {
        return new RolloutWait(RolloutWait.Reason.UPDATING, member.wave(), "waits for its next revision to be stored");
    }

    private static boolean isOn(@Nullable EdgePosition position, int revision) {
        return position != null && position.revision() == revision;
    }

    /** An edge that has the revision already needs no approval for it, as for a change of its own labels. */
    private Optional<RolloutWait> obstacle(
            RolloutInputs inputs, WaveMember member, StartRules starts, boolean hasRevision) {
        return context.pause(inputs.policy(), member.edge())
                .map(cause -> new RolloutWait(RolloutWait.Reason.BLOCKED, member.wave(), "is blocked: " + cause))
                .or(() -> hasRevision ? Optional.empty() : starts.approval(member.wave()))
                .or(() -> context.hub.edge(member.edge()).flatMap(starts::window));
    }

    /** The position that follows from what an edge shows. An edge whose copies match the present revision is on it. */
    private Optional<EdgePosition> position(
            RolloutInputs inputs, RolloutRecord record, Observation seen, StartRules starts) {
        int present = record.history().presentNumber();
        Set<Fact> facts = facts(inputs, seen, starts);
        long counter = seen.summary().hubCounter();
        Optional<EdgePosition> position = Optional.ofNullable(record.edges().get(seen.name()))
                .flatMap(last -> last.observe(
                        present, facts, counter, inputs.rollout().failures().deadline(), inputs.now()))
                .map(last -> hasFinished(inputs, record.history(), seen, last)
                        ? EdgePosition.settled(last.revision())
                        : last);
        if (!facts.contains(Fact.CURRENT)
                || position.filter(last -> last.revision() == present).isPresent()) {
            return position;
        }
        // An edge that is not ready must be able to miss the deadline, or it would hold its wave up for good.
        boolean isOnTrial = (position.filter(EdgePosition::isInFlight).isPresent() && !facts.contains(Fact.PASSED))
                || (seen.state() == State.NOT_READY
                        && inputs.rollout().failures().deadline().isPresent());
        return Optional.of(
                isOnTrial ? EdgePosition.admitted(present, null, 0, inputs.now()) : EdgePosition.settled(present));
    }

    /** Whether an edge is done with an undo that has ended, or has passed with a revision that has been replaced. */
    private boolean hasFinished(
            RolloutInputs inputs, RevisionHistory history, Observation seen, EdgePosition position) {
        boolean isUndo = position.stage() == Stage.UNDOING;
        boolean hasSoakedWithEarlier = position.isInFlight()
                && position.stage() != Stage.INTERRUPTED
                && position.revision() != history.presentNumber()
                && seen.hasSoaked();
        return (isUndo || hasSoakedWithEarlier)
                && context.edgeStates.get(seen.name()).isOpen()
                && inputs.target(history, position.revision(), isUndo)
                        .map(target -> inputs.perEdge()
                                .at(seen.name(), target, inputs.store())
                                .isCurrent())
                        .orElse(true);
    }

    private Set<Fact> facts(RolloutInputs inputs, Observation seen, StartRules starts) {
        EdgeState edge = context.edgeStates.get(seen.name());
        boolean isPaused = context.pause(inputs.policy(), seen.name()).isPresent();
        boolean isSilent = edge.health().is(EdgeHealth.State.SILENT);
        boolean isReady = seen.state() == State.SOAKING || seen.state() == State.PASSED;
        Map<Fact, Boolean> facts = Map.of(
                Fact.CAUGHT_UP,
                edge.isOpen() && edge.agent().isCaughtUp() && seen.summary().isKnown(),
                Fact.MUST_NOT_START,
                isPaused
                        || edge.health().is(EdgeHealth.State.DOWN)
                        || (starts.hasWindows()
                                && (isSilent || starts.window(seen.edge()).isPresent())),
                Fact.DEADLINE_RUNS,
                edge.isOpen() && !isPaused && seen.state() != State.NOT_REPORTED && !seen.isDeparting(),
                Fact.DEADLINE_RESTARTS,
                seen.hasJustReturned(),
                Fact.CURRENT,
                !seen.isDeparting() && (isReady || seen.state() == State.NOT_READY),
                Fact.READY,
                isReady,
                Fact.PASSED,
                seen.state() == State.PASSED);
        return facts.keySet().stream().filter(facts::get).collect(Collectors.toSet());
    }

    private WaveMember member(RolloutInputs inputs, Observation seen, Optional<EdgePosition> position, int present) {
        if (seen.isDeparting()) {
            return member(inputs, seen, seen.state(), departures.contains(seen.name()) ? Slot.THIS_CHANGE : Slot.NONE);
        }
        if (position.isPresent()) {
            savedSlots.remove(seen.name());
        }
        Optional<EdgePosition> flight = position.filter(EdgePosition::isInFlight);
        if (flight.filter(each -> each.revision() == present).isPresent()) {
            boolean hasFailed = flight.get().stage() == Stage.FAILED && seen.state() != State.SUSPENDED;
            return member(inputs, seen, hasFailed ? State.FAILED : seen.state(), Slot.THIS_CHANGE);
        }
        boolean hasSlot =
                flight.filter(each -> each.stage() != Stage.FAILED).isPresent() || savedSlots.contains(seen.name());
        return member(inputs, seen, seen.state(), hasSlot ? Slot.EARLIER_CHANGE : Slot.NONE);
    }

    private static WaveMember member(RolloutInputs inputs, Observation seen, State state, Slot slot) {
        RolloutStrategy rollout = inputs.rollout();
        Optional<Instant> soakEnds =
                seen.soakStart().map(start -> start.plus(rollout.soak()).truncatedTo(ChronoUnit.SECONDS));
        return new WaveMember(seen.name(), rollout.waveOf(seen.edge()), state, slot, seen.isDeparting(), soakEnds);
    }

    /** Admits edges, gives empty edges the last revision that passed, and passes or undoes the present revision. */
    private RolloutRecord decide(
            RolloutInputs inputs, RolloutRecord observed, List<Observation> observations, WavePlan waves) {
        RevisionHistory history = observed.history();
        RevisionHistory.Item present = history.present().orElseThrow();
        Optional<RevisionHistory.Item> earlier =
                history.lastGoodBefore(present.number()).filter(good -> !inputs.isLost(good));
        if (waves.isHalted()
                && inputs.rollout().failures().rollsBack()
                && !present.hasPassed()
                && earlier.isPresent()) {
            RevisionHistory.Undo undo =
                    new RevisionHistory.Undo(present.number(), earlier.get().number(), true);
            return observed.with(history.with(undo)).undoneOn(inputs.chosenEdges());
        }
        int good = history.lastGood()
                .filter(item -> inputs.revision(item).isPresent())
                .map(RevisionHistory.Item::number)
                .orElse(0);
        Map<String, EdgePosition> positions = new HashMap<>(observed.edges());
        for (Observation seen : observations) {
            EdgePosition position = positions.get(seen.name());
            boolean isInFlight = position != null && position.isInFlight();
            if (seen.isDeparting() || (isInFlight && isOn(position, present.number()))) {
                continue;
            }
            if (waves.admitted().contains(seen.name())) {
                long counter = seen.summary().hubCounter();
                positions.put(seen.name(), EdgePosition.admitted(present.number(), position, counter, inputs.now()));
            } else if (good > 0
                    && !isInFlight
                    && !isOn(position, good)
                    && !isOn(position, present.number())
                    && seen.summary().behind() > 0
                    && context.isEmptyOf(inputs.policy(), seen.name())) {
                positions.put(seen.name(), EdgePosition.settled(good));
            }
        }
        // A first revision without objects proves nothing, and no undo is to go back to it.
        boolean isTrivial = history.revisions().size() == 1
                && inputs.revision(present).orElseThrow().entries().isEmpty();
        boolean hasPassed = waves.waiting().isEmpty()
                && !isTrivial
                && observations.stream().anyMatch(seen -> seen.state() == State.PASSED);
        return new RolloutRecord(hasPassed ? history.withPresentPassed() : history, positions);
    }
}
