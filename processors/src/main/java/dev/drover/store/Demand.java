package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Problem;
import dev.drover.model.Verdict;
import dev.drover.placement.Dependencies;
import dev.drover.placement.Placement;
import dev.drover.placement.Selection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** What one view of the hub wants on the edges: its selections, joined with the choices of edges in force. */
public final class Demand {
    private record Decided(Policy policy, Choice choice) {}

    private final HubStore hub;
    private final Copies copies;
    private final Selections selections;
    private final Map<ObjectKey, Decided> choices = new ConcurrentHashMap<>();

    private final UnconfirmedHelmObjects unconfirmed;
    private final Divisions divisions = new Divisions();
    private final AutoscaledReplicas autoscaledReplicas;
    private final AtomicLong commits = new AtomicLong();

    public Demand(HubStore hub, Copies copies) {
        this.hub = hub;
        this.copies = copies;
        this.selections = new Selections(hub);
        this.unconfirmed = new UnconfirmedHelmObjects(hub, selections);
        this.autoscaledReplicas = new AutoscaledReplicas(hub, copies, this::targets);
    }

    public HubStore hub() {
        return hub;
    }

    public Selections selections() {
        return selections;
    }

    public AutoscaledReplicas autoscaledReplicas() {
        return autoscaledReplicas;
    }

    /** A choice holds only for the very policy that made it. After an edit, the policy is waiting for a new one. */
    @SuppressWarnings("ReferenceEquality")
    public Choice choice(Policy policy) {
        Decided decided = choices.get(policy.key());
        return decided != null && decided.policy() == policy ? decided.choice() : new Choice.Waiting();
    }

    public void commit(Policy policy, Choice choice) {
        hub.countEdit(policy.key()); // The choice is in the policy's status, which a backup can lack.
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

    /** Whether a policy of an object's cannot tell where that goes until someone corrects it. */
    boolean isStuck(Policy policy, Selection selection) {
        return policy.mistake().isPresent()
                && (choice(policy) instanceof Choice.Failed
                        || selection.doubtful().contains(policy));
    }

    /** Whether a policy wanted a copy when that was last rendered or written, or says itself that it did. */
    boolean hasWanted(Policy policy, CopyKey key) {
        Copy copy = copies.get(key).orElse(null);
        if (copy == null) {
            return false;
        }
        Copy.Rendering rendering = copy.rendering();
        return (rendering != null && rendering.variant().recipe().policies().contains(policy.key()))
                || (copy.seen() != null && copy.seen().stamp().names(policy.key()))
                || hub.get(copy.source())
                        .flatMap(hub::subject)
                        .filter(subject -> policy.hasWanted(subject, key.edge(), hub))
                        .isPresent();
    }

    /**
     * The verdict on one copy.
     *
     * @param wasCustom whether a CRD defined its kind when it was sent; only such a kind can be known to be gone
     */
    public Verdict verdict(CopyKey copy, ObjectKey source, boolean wasCustom) {
        // Read before the objects, or a listing could finish between a miss and the check of it.
        Optional<Verdict> doubt = doubt(source.kind(), wasCustom);
        HubObject object = hub.get(source).orElse(null);
        if (object == null) {
            return doubt.orElseGet(Verdict.Unwanted::new);
        }
        Optional<Verdict> doubtOfNeed = hub.senders().isEmpty() ? Optional.empty() : doubtOfNeed(source, copy.edge());
        Selection selection = selections.of(source);
        Placement.Counsel counsel = new Consultation(hub, object, copy.edge(), this::choice);
        // A policy that is stuck keeps any copy from being withdrawn, but only its own from being written.
        Selection heard = selection.where(policy -> !isStuck(policy, selection) || hasWanted(policy, copy));
        Verdict verdict = Placement.verdict(copy, object, heard, this::choice, counsel);
        if (verdict instanceof Verdict.Wanted wanted) {
            Verdict divided = divisions.apply(wanted, copy.edge(), heard, this::choice);
            return divided instanceof Verdict.Wanted shared ? autoscaledReplicas.apply(shared, copy) : divided;
        }
        if (verdict instanceof Verdict.Unwanted && !heard.equals(selection)) {
            verdict = Placement.verdict(copy, object, selection, this::choice, counsel);
        }
        return verdict instanceof Verdict.Unwanted
                ? doubt.or(() -> doubtOfNeed)
                        .or(() -> doubtOfHelmRecord(source, copy.edge()))
                        .orElse(verdict)
                : verdict;
    }

    /** The policies whose choice of edges bears on an object's copies. */
    Stream<Policy> policiesConcerning(ObjectKey source) {
        return Stream.concat(selections.of(source).policies(), unconfirmed.policiesOf(source));
    }

    /** Present if a policy would send the object to the edge, were it in the record of its Helm release. */
    Optional<Verdict> doubtOfHelmRecord(ObjectKey source, String edge) {
        return unconfirmed
                .policiesOf(source)
                .map(this::choice)
                .filter(choice ->
                        !(choice instanceof Choice.Chosen) || choice.edges().contains(edge))
                .findFirst()
                .map(choice -> choice instanceof Choice.Waiting
                        ? Verdict.Unknown.FOR_NOW
                        : Verdict.Unknown.NOT_IN_HELM_RECORD);
    }

    /** An object of a kind that is not fully listed may be the one that needs it there. */
    private Optional<Verdict> doubtOfNeed(ObjectKey source, String edge) {
        if (!Dependencies.canBeNeeded(source.kind())) {
            return Optional.empty();
        }
        return hub.unlisted().stream()
                .filter(resource -> Dependencies.canNeed(resource, source))
                .filter(resource -> hub.senders().stream()
                        .anyMatch(policy -> policy.mightSelect(resource)
                                && (!(choice(policy) instanceof Choice.Chosen chosen)
                                        || chosen.edges().contains(edge))))
                .findFirst()
                .map(resource -> doubt(hub.listing(resource.kind())).orElse(Verdict.Unknown.FOR_NOW));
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
