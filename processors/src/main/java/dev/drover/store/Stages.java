package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Rollout;
import dev.drover.placement.Sequence;
import dev.drover.plan.Waves;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reviews the policies that have a rollout or come after others, and gives each of their edges its turn. */
final class Stages {
    private static final Duration BUSY = Duration.ofMillis(500);
    private static final Duration QUIET = Duration.ofSeconds(5);
    private static final int REST = 3;

    private final Store store;
    private final Map<ObjectKey, Stage> stages = new ConcurrentHashMap<>();
    private final Map<ObjectKey, Standings> standings = new HashMap<>();

    Stages(Store store) {
        this.store = store;
    }

    /** Empty if the policy has just gone. */
    Optional<Stage> of(ObjectKey policy) {
        return store.hub()
                .get(policy)
                .map(object -> stages.compute(
                        policy,
                        (same, stage) ->
                                stage != null && stage.uid.equals(object.uid()) ? stage : new Stage(store, object)));
    }

    Optional<Rollout.Progress> progress(ObjectKey policy) {
        return Optional.ofNullable(stages.get(policy)).map(stage -> stage.progress);
    }

    synchronized Rollouts.Review review(ObjectKey key) {
        Policy policy = store.hub().staged().stream()
                .filter(each -> each.key().equals(key))
                .findFirst()
                .orElse(null);
        Stage stage = policy == null ? null : of(key).orElse(null);
        if (policy == null || stage == null) {
            stages.remove(key);
            standings.remove(key);
            return new Rollouts.Review(List.of(), false, Optional.empty());
        }
        long began = store.ticker().nanos();
        if (began - stage.restsUntil < 0) {
            return new Rollouts.Review(List.of(), false, Optional.of(Duration.ofNanos(stage.restsUntil - began)));
        }
        Rollout.Progress progress = stage.progress;
        Optional<String> cycle = stage.cycle;
        stage.cycle = Sequence.cycle(policy, store.hub().policies());
        stage.isAtRest = false;
        List<String> stirred = store.copies().takeStirred();
        standings.values().forEach(each -> each.forget(stirred));
        standingsOf(policy).ifPresent(own -> give(policy, stage, own));
        stage.restsUntil = store.ticker().nanos() + store.ticker().since(began).toNanos() * REST;
        List<CopyKey> woken = Stream.of(stage.waves, stage.sequence)
                .flatMap(turns -> turns.takeWoken().stream())
                .filter(copy -> store.copies().get(copy).isPresent())
                .sorted(Comparator.comparing(copy -> !copy.object().isContainer()))
                .toList();
        boolean isNews = !Objects.equals(progress, stage.progress) || !cycle.equals(stage.cycle);
        return new Rollouts.Review(woken, isNews, Optional.of(stage.isAtRest ? QUIET : BUSY));
    }

    private void give(Policy policy, Stage stage, Standings own) {
        stage.sequence.set(sequence(policy, stage, own.revision()));
        Rollout rollout = policy.rollout().orElse(null);
        if (rollout == null) {
            stage.progress = null;
            stage.isAtRest = true;
            return;
        }
        List<Waves.Member> members = stage.course.muster(rollout, own);
        // Had the hub changed meanwhile, one edge's passing with the old objects would let another have the new.
        if (Revision.of(policy, store.demand()).filter(own.revision()::isSameAs).isPresent()) {
            Course.Review review = stage.course.review(rollout, own, members);
            stage.waves.set(review.turns());
            stage.progress = review.progress();
            stage.isAtRest = review.isAtRest();
        }
    }

    private Optional<Standings> standingsOf(Policy policy) {
        return Revision.of(policy, store.demand())
                .map(now -> standings.compute(
                        policy.key(),
                        (same, last) ->
                                last != null && last.revision().isSameAs(now) ? last : new Standings(store, now)));
    }

    private Map<String, Turns.Turn> sequence(Policy policy, Stage stage, Revision revision) {
        Map<String, Turns.Turn> turns = new HashMap<>();
        for (ObjectKey key : policy.after()) {
            Optional<Policy> earlier =
                    Optional.ofNullable(store.hub().policies().get(key));
            Optional<Standings> theirs = earlier.flatMap(this::standingsOf);
            String lead = policy.key() + " comes after " + key + ", which ";
            for (String edge : revision.edges()) {
                Optional<String> lack = earlier.isEmpty()
                        ? Optional.of("does not exist")
                        : lack(earlier.get(), theirs.orElse(null), edge);
                stage.cycle
                        .or(() -> lack.map(why -> why.isEmpty() ? why : lead + why))
                        .ifPresent(cause -> turns.putIfAbsent(edge, Turns.Turn.after(cause)));
            }
        }
        if (!policy.after().isEmpty()) {
            revision.edges().forEach(edge -> turns.putIfAbsent(edge, new Turns.Turn(revision, "")));
        }
        return turns;
    }

    /** Why a policy does not count as ready on an edge; the empty string if it has yet to choose its edges. */
    private Optional<String> lack(Policy earlier, @Nullable Standings theirs, String edge) {
        if (theirs == null) {
            return Optional.of(store.demand().choice(earlier) instanceof Choice.Waiting ? "" : "cannot be evaluated");
        }
        if (!theirs.revision().edges().contains(edge)) {
            return Optional.of("does not go to this edge");
        }
        if (theirs.revision().objects().isEmpty()) {
            return Optional.of("selects no object");
        }
        boolean isReady = store.edges().get(edge).isOpen()
                && theirs.of(edge).isCurrent()
                && !theirs.of(edge).isAiling();
        return isReady ? Optional.empty() : Optional.of("is not ready on this edge");
    }
}
