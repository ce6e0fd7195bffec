package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Finding;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.placement.Selection;
import dev.drover.placement.Sequence;
import dev.drover.status.PolicyTally;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Counts the copies of each policy. An object's copies are counted again only once something that their reports depend
 * on has changed, so an edit costs one object's worth and not the whole policy's.
 */
public final class Tallies {
    private static final Problem DOUBT = new Problem(Reason.HELD, "the rules cannot be evaluated for it");

    /** The selection is a new one after an edit of the object, of its Namespace, or of a policy that concerns it. */
    private record Part(long epoch, long changedAt, Selection selection, String revision, PolicyTally tally) {}

    private record Count(Choice choice, Map<ObjectKey, Part> parts) {}

    private final Store store;
    private final Reports reports;
    private final Formers formers;
    private final Map<ObjectKey, Count> counts = new ConcurrentHashMap<>();

    public Tallies(Store store) {
        this.store = store;
        this.reports = new Reports(store);
        this.formers = new Formers(store);
    }

    /** For one policy, it is called by one thread at a time. */
    public PolicyTally of(Policy policy, Choice choice, List<ObjectKey> objects) {
        Map<ObjectKey, Part> parts = partsOf(policy, choice);
        parts.keySet().retainAll(new HashSet<>(objects));
        PolicyTally tally = new PolicyTally();
        objects.forEach(key -> current(parts, policy, choice, key).ifPresent(tally::add));
        addObstacles(policy, choice, tally);
        return tally;
    }

    /** Likewise. It counts no further than the first object with a copy that is not ready. */
    public boolean areAllReady(Policy policy, Choice choice, List<ObjectKey> objects) {
        Map<ObjectKey, Part> parts = partsOf(policy, choice);
        return objects.stream()
                .allMatch(key -> current(parts, policy, choice, key)
                        .map(PolicyTally::isReady)
                        .orElse(true));
    }

    @SuppressWarnings("ReferenceEquality")
    private Map<ObjectKey, Part> partsOf(Policy policy, Choice choice) {
        return counts.compute(
                        policy.key(),
                        (same, last) ->
                                last != null && last.choice() == choice ? last : new Count(choice, new HashMap<>()))
                .parts();
    }

    @SuppressWarnings("ReferenceEquality")
    private Optional<PolicyTally> current(Map<ObjectKey, Part> parts, Policy policy, Choice choice, ObjectKey key) {
        // Read before all that they stand for, so that a change meanwhile has it counted again.
        long epoch = store.demand().epoch() + store.edges().epoch();
        long changedAt = store.copies().changedAt(key);
        Selection selection = store.demand().selections().of(key);
        HubObject source = store.hub().get(key).orElse(null);
        if (source == null) {
            return Optional.empty();
        }
        Part part = parts.get(key);
        if (part == null
                || part.epoch() != epoch
                || part.changedAt() != changedAt
                || part.selection() != selection
                || !part.revision().equals(source.revision())
                || key.is(Kind.JOB)) { // Its report also depends on the record of its run.
            part = new Part(epoch, changedAt, selection, source.revision(), count(policy, choice, source, selection));
            parts.put(key, part);
        }
        return Optional.of(part.tally());
    }

    /** The unreachable edges whose copies are not counted, though their problems are listed. */
    public Set<String> excused(Policy policy, Choice choice) {
        return store.edges()
                .excused(choice.edges(), policy.tolerance().among(choice.edges().size()));
    }

    public void forget(ObjectKey policy) {
        counts.remove(policy);
    }

    private PolicyTally count(Policy policy, Choice choice, HubObject source, Selection selection) {
        PolicyTally tally = new PolicyTally();
        boolean isDoubtful = selection.doubtful().contains(policy);
        Set<String> excused = excused(policy, choice);
        for (String edge : choice.edges()) {
            CopyKey copy = choice.copyOn(edge, source.key());
            if (isDoubtful) {
                tally.obstruct(new Finding(copy, doubtOf(policy)));
            } else if (excused.contains(edge)) {
                reports.of(copy, source).obstacle().ifPresent(problem -> tally.note(new Finding(copy, problem)));
            } else {
                tally.add(reports.of(copy, source));
            }
        }
        return tally;
    }

    /** The problem of an object that a policy cannot tell about. */
    static Problem doubtOf(Policy policy) {
        return policy.causeOfDoubt().orElse(DOUBT);
    }

    /** A cycle of policies, a mistyped kind, the kinds that the hub cannot list, and the copies that stay behind. */
    private void addObstacles(Policy policy, Choice choice, PolicyTally tally) {
        Stream.of(
                        Sequence.cycle(policy, store.hub().policies()).map(cycle -> new Problem(Reason.HELD, cycle)),
                        policy.warning(store.hub().servedKinds()).map(words -> new Problem(Reason.KIND_MISSING, words)),
                        policy.causeOfDoubt())
                .flatMap(Optional::stream)
                .forEach(problem -> choice.edges().stream()
                        .findFirst()
                        .ifPresent(edge ->
                                tally.note(new Finding(edge, policy.key().toString(), problem))));
        for (Resource resource : store.hub().catalog().resources().values()) {
            Problem unlisted = store.hub().listing(resource.kind()).problem();
            if (unlisted != null && policy.mightSelect(resource)) {
                choice.edges()
                        .forEach(edge ->
                                tally.obstruct(new Finding(edge, resource.kind().name(), unlisted)));
            }
        }
        leftovers(policy, choice).forEach(tally::note);
    }

    /** What keeps the copies that a policy has let go of, or cannot tell about, on their edges. */
    Stream<Finding> leftovers(Policy policy, Choice choice) {
        return store.copies().stuck().entrySet().stream()
                .filter(stuck -> concerns(policy, choice, stuck.getKey()))
                .map(stuck -> new Finding(stuck.getKey(), stuck.getValue()));
    }

    /** Whether a copy that stays behind is one of a policy's objects, or may have been. */
    private boolean concerns(Policy policy, Choice choice, CopyKey copy) {
        ObjectKey source = store.copies().sourceOf(copy);
        if (store.demand().selections().of(source).policyKeys().contains(policy.key())) {
            // Otherwise it has been counted as a target.
            return !choice.edges().contains(copy.edge())
                    || !choice.copyOn(copy.edge(), source).equals(copy);
        }
        if (policy.sendsNamespaces()) { // Its rules name none, so by those it may have had any object.
            return store.copies()
                    .get(copy)
                    .filter(left -> formers.wanted(policy, copy, left))
                    .isPresent();
        }
        return choice.edges().contains(copy.edge())
                && store.edges()
                        .get(copy.edge())
                        .catalog()
                        .find(source.kind())
                        .filter(resource -> policy.mightSelect(resource, source))
                        .isPresent()
                // A rule that tests labels admits every name, so only the copy can tell whether the rule matched.
                && store.copies()
                        .get(copy)
                        .filter(left -> formers.wanted(policy, copy, left) || formers.wouldSelect(policy, copy, left))
                        .isPresent();
    }
}
