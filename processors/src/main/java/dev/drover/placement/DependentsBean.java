package dev.drover.placement;

import dev.drover.camel.contract.Headers;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.TransportType;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.state.ChangeEvent;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.camel.Header;

/** The Camel bean {@code dependents}: maps a key that has changed to the keys to requeue. */
public record DependentsBean(
        HubQueries hub, PolicyMatchIndex policyMatches, CopyQueries copies, EdgeSecretIndex secrets) {

    private static final Duration FLEET_DELAY = Duration.ofMillis(100);
    private static final Duration FLEET_DELAY_PER_EDGE = Duration.ofNanos(100_000);

    /** How long changes of edges are gathered before the policies choose again. A choice looks at every edge. */
    public Duration fleetDelay() {
        return FLEET_DELAY.plus(FLEET_DELAY_PER_EDGE.multipliedBy(hub.edgeCount()));
    }

    /** The copies of an object, if it is a hook that is no longer to be created. */
    public List<CopyKey> copiesOfExpiredHook(ObjectKey object) {
        return hub.isExpiredHook(object) ? copies.of(object) : List.of();
    }

    public boolean isPolicy(ObjectKey object) {
        return hub.dialects().of(object.kind()).isPresent();
    }

    /** The edges that an object describes, or holds the credentials, the values or the mailbox of. */
    public List<String> edgesOf(ObjectKey object) {
        if (object.is(Kind.EDGE)) {
            secrets.update(object.name(), hub);
            return List.of(object.name());
        }
        Optional<String> mailbox = Ownership.mailboxEdge(object.ownNamespace());
        if (mailbox.isPresent()) {
            return mailbox.filter(edge -> hub.transport(edge) == TransportType.PULL).stream()
                    .toList();
        }
        return secrets.edgesOf(object);
    }

    /**
     * The objects in a Namespace, whose labels can decide whether they are selected. Deleted objects count while they
     * have copies, since the labels also decide which policies hold those copies.
     */
    public List<ObjectKey> contentsOf(ObjectKey namespace) {
        return !namespace.is(Kind.NAMESPACE) || hub.policies().isEmpty()
                ? List.of()
                : Stream.concat(
                                hub.keysIn(namespace.name()).stream(),
                                unwantedFrom(namespace.name()).map(this::sourceOf))
                        .filter(key -> key.namespace().equals(namespace.name()))
                        .distinct()
                        .toList();
    }

    /** Only the policies of other dialects give a Namespace another name on an edge. */
    private Stream<CopyKey> unwantedFrom(String namespace) {
        return hub.dialects().names().isEmpty() ? copies.unwantedIn(namespace) : copies.unwanted();
    }

    /** The objects in other namespaces that a Secret may select, if it is the record of a Helm release. */
    public List<ObjectKey> selectedByHelmRecord(ObjectKey secret) {
        return hub.selectedByHelmRecord(secret);
    }

    /** The objects whose selection has waited for Helm's records, if the kind that has been listed is Secret. */
    public List<ObjectKey> awaitingHelmRecords(Kind listed) {
        return listed.equals(Kind.SECRET) ? hub.helmRecords().objects() : List.of();
    }

    /** The objects that others have begun or ceased to depend on. */
    public List<ObjectKey> unplacedDependencies() {
        return policyMatches.unplacedDependencies();
    }

    /** The copies whose verdict was unknown, or may be now, for want of this kind's listing on the hub. */
    public List<CopyKey> awaitingListing(Kind kind) {
        boolean concernsAll = kind.equals(Kind.CRD)
                || AutoscalerKinds.KINDS.contains(kind)
                || hub.dialects().affectsAllCopies(kind);
        Optional<ApiResource> needing = hub.discovery()
                .find(kind)
                .filter(any -> !hub.policiesWithDependencies().isEmpty());
        Predicate<ObjectKey> isAffected = source -> concernsAll
                || source.is(kind)
                || (needing.isPresent() && PodTemplateReferences.canDependOn(needing.get(), source));
        return copies.all((key, copy) -> (kind.equals(Kind.NAMESPACE) && hub.isInDeletedNamespace(copy.source()))
                        || (!copy.isWanted() && isAffected.test(copy.source())))
                .toList();
    }

    /** The unwanted copies that a policy may have been holding. */
    public List<CopyKey> unwantedUnder(ObjectKey policy) {
        return Teams.teamOf(policy)
                .map(copies::unwantedIn)
                .orElseGet(copies::unwanted)
                .toList();
    }

    public List<CopyKey> copiesOfKind(ChangeEvent.EdgeKind listed) {
        return hub.latestFirst(copies.on(listed.edge(), (key, copy) -> key.is(listed.kind())), this::sourceOf);
    }

    public List<CopyKey> copiesOn(@Header(Headers.EDGE) String edge) {
        Stream<CopyKey> all = copies.on(edge, (key, copy) -> true);
        return hub.transport(edge).hasAgent() ? all.toList() : hub.latestFirst(all, this::sourceOf);
    }

    /** The hub object of a copy. */
    public ObjectKey sourceOf(CopyKey copy) {
        return copies.sourceOf(copy);
    }
}
