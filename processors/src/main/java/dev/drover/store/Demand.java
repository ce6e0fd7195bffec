package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Verdict;
import dev.drover.placement.Placement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** What one view of the hub wants on the edges: its selections, joined with the choices of edges in force. */
public final class Demand {
    private record Decided(Policy policy, Choice choice) {}

    private final HubStore hub;
    private final Selections selections;
    private final Map<ObjectKey, Decided> choices = new ConcurrentHashMap<>();

    private final AtomicLong commits = new AtomicLong();

    public Demand(HubStore hub) {
        this.hub = hub;
        this.selections = new Selections(hub);
    }

    public HubStore hub() {
        return hub;
    }

    public Selections selections() {
        return selections;
    }

    /** A choice holds only for the very policy that made it. After an edit, the policy is waiting for a new one. */
    @SuppressWarnings("ReferenceEquality")
    public Choice choice(Policy policy) {
        Decided decided = choices.get(policy.key());
        return decided != null && decided.policy() == policy ? decided.choice() : new Choice.Waiting();
    }

    public void commit(Policy policy, Choice choice) {
        choices.put(policy.key(), new Decided(policy, choice));
        commits.incrementAndGet();
    }

    public void forget(ObjectKey policy) {
        choices.remove(policy);
    }

    /** Rises after each change of a policy, its choice, an EdgeCluster or a CRD. */
    long epoch() {
        return commits.get() + hub.steeringEdits();
    }

    /** Whether every policy is known and has made its choice. */
    public boolean isDecided() {
        return hub.isSettled()
                && hub.policies().values().stream().noneMatch(policy -> choice(policy) instanceof Choice.Waiting);
    }

    public Set<CopyKey> targets(ObjectKey source) {
        return Placement.targets(source, selections.of(source), this::choice);
    }

    public boolean isCertain(ObjectKey source) {
        return Placement.isCertain(selections.of(source), this::choice);
    }

    /**
     * The verdict on one copy.
     *
     * @param wasCustom whether a CRD defined its kind when it was sent; only such a kind can be known to be gone
     */
    public Verdict verdict(CopyKey copy, ObjectKey source, boolean wasCustom) {
        // Read before the objects, or a listing could finish between a miss and the check of it.
        Optional<Verdict> doubt = doubt(source.kind(), wasCustom);
        Verdict verdict = hub.get(source)
                .map(object -> Placement.verdict(
                        copy,
                        object,
                        selections.of(source),
                        this::choice,
                        policy -> changes(policy, object, copy.edge())))
                .orElseGet(Verdict.Unwanted::new);
        return verdict instanceof Verdict.Unwanted ? doubt.orElse(verdict) : verdict;
    }

    private Optional<List<Document>> changes(Policy policy, HubObject object, String edgeName) {
        return hub.subject(object).flatMap(subject -> policy.changes(subject, hub.edge(edgeName)));
    }

    /** Absence from a partial listing proves nothing. */
    private Optional<Verdict> doubt(Kind kind, boolean wasCustom) {
        for (Kind steering : hub.dialects().steeringKinds()) {
            if (!hub.listing(steering).isComplete()) {
                return doubt(hub.listing(steering));
            }
        }
        if (hub.catalog().find(kind).isPresent()) {
            return doubt(hub.listing(kind));
        }
        if (wasCustom && hub.lacksDefinition(kind)) {
            return Optional.empty();
        }
        return Optional.of(
                hub.listing(Kind.DEFINITION).isPending()
                        ? Verdict.Unknown.FOR_NOW
                        : Verdict.Unknown.because("the hub's discovery omits " + kind));
    }

    private static Optional<Verdict> doubt(Listing listing) {
        if (listing.isComplete()) {
            return Optional.empty();
        }
        Problem problem = listing.problem();
        return Optional.of(problem == null ? Verdict.Unknown.FOR_NOW : Verdict.Unknown.because(problem.message()));
    }
}
