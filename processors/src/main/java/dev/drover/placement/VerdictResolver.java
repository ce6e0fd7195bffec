package dev.drover.placement;

import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.PlacementVerdict.Unknown;
import dev.drover.core.copy.RemovalMode;
import dev.drover.core.team.Teams;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.UndoIndex;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides and records whether each copy is wanted. A Namespace or a CRD also stays for the copies that need it. */
public record VerdictResolver(
        HubQueries hub,
        PlacementIndex placements,
        CopyIndex copies,
        EdgeStateQueries edgeStates,
        PreviousPolicies previousPolicies,
        UndoIndex undos,
        TeamVerdicts teams,
        Ticker ticker) {

    public PlacementVerdict resolve(CopyKey key, ObjectKey source) {
        teams.evictions().updateHandover(key, source);
        PlacementVerdict verdict = teams.evictions().verdictIn(placements, key, source);
        if (Teams.isBinding(key.object())) {
            verdict = teams.ofBinding(key, verdict);
        }
        if (undos.overrules(verdict) && copies.observed(key).isPresent()) {
            verdict = new PlacementVerdict.Unwanted(); // Once the copy has gone, the rollout holds its creation.
        }
        PlacementVerdict result = key.object().isContainer() ? ofContainer(key, source, verdict) : verdict;
        boolean isUnwanted = result instanceof PlacementVerdict.Unwanted;
        copies.recordVerdict(key, result, isUnwanted ? removalMode(key) : RemovalMode.AS_RECORDED, ticker.nanos());
        // render.yaml requeues an unwanted Namespace or CRD when a copy in it is reconciled. That step misses a verdict
        // that is recorded just afterwards, so the contents are read again now that this verdict is visible.
        boolean isOutdated = isUnwanted
                && (key.object().isContainer()
                        ? hasContents(key)
                        : Teams.isBinding(key.object()) && teams.isBindingNeeded(key));
        return isOutdated ? resolve(key, source) : result;
    }

    private RemovalMode removalMode(CopyKey key) {
        if (hub.edge(key.edge()).map(EdgeClusterSpec::unjoinMode).orElse(null) == EdgeClusterSpec.UnjoinMode.KEEP) {
            return RemovalMode.RELEASE;
        }
        return teams.forcedRemoval(key)
                .orElseGet(() -> previousPolicies.shouldOrphan(key) ? RemovalMode.RELEASE : RemovalMode.AS_RECORDED);
    }

    private PlacementVerdict ofContainer(CopyKey key, ObjectKey source, PlacementVerdict own) {
        boolean isNamespace = key.object().is(Kind.NAMESPACE);
        boolean isHeld = copies.observed(key).isPresent();
        if (own instanceof PlacementVerdict.Wanted wanted) {
            // One policy's suspension does not keep another's objects from getting their Namespace.
            boolean isInTheWay = isNamespace
                    && wanted.options().isSuspended()
                    && !isHeld
                    && !usesExistingNamespace(key)
                    && isNeededNow(key);
            return isInTheWay ? teams.ofImpliedNamespace(key, source, false) : own;
        }
        if (own.equals(Unknown.PENDING)) {
            return own;
        }
        // A copy that only the edge's revision wants needs its Namespace created, and otherwise just keeps it.
        Predicate<CopyState> needsIt = copy -> copy.isWanted() || (!isHeld && copy.fromRevision() != null);
        if (isNamespace && containsAny(key, needsIt)) {
            // Were the Namespace created before the hub's own is seen, its first pods would start without its labels.
            boolean isLate =
                    hub.get(source).isEmpty() && hub.syncState(Kind.NAMESPACE).problem() == null;
            return isLate ? Unknown.PENDING : teams.ofImpliedNamespace(key, source, !isNeededNow(key));
        }
        if (own instanceof Unknown) {
            return own;
        }
        if (hasContents(key) || !placements.isDecided(key)) {
            return Unknown.PENDING;
        }
        return isHeld ? unlistedContents(key).orElse(own) : own;
    }

    private boolean hasContents(CopyKey container) {
        if (container.object().is(Kind.NAMESPACE)) {
            return containsAny(container, copy -> true);
        }
        Set<Kind> kinds = kindsDefinedBy(container);
        return copies.anyOn(container.edge(), (object, copy) -> kinds.contains(object.kind()));
    }

    private boolean containsAny(CopyKey namespace, Predicate<CopyState> test) {
        return copies.in(namespace, (object, copy) -> test.test(copy)).findAny().isPresent();
    }

    private boolean usesExistingNamespace(CopyKey namespace) {
        return copies.matches(namespace, copy -> copy.delivery().isInSyncWithoutCopy() && copy.problem() == null);
    }

    /** Whether a Namespace contains a wanted copy that no suspended policy holds. */
    private boolean isNeededNow(CopyKey namespace) {
        return containsAny(namespace, copy -> copy.isWantedNow() || copy.fromRevision() != null);
    }

    /** An unknown verdict if the edge has not listed some kind, since copies of that kind may be in the container. */
    private Optional<PlacementVerdict> unlistedContents(CopyKey key) {
        Stream<CacheSyncState> listings = edgeStates.get(key.edge()).syncStates();
        return listings.map(PlacementIndex::unknownUnlessListed)
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Set<Kind> kindsDefinedBy(CopyKey definition) {
        return Stream.of(edgeStates.get(definition.edge()).discovery(), hub.discovery())
                .flatMap(discovery -> discovery.resources().values().stream())
                .filter(resource -> resource.crdKey().equals(definition.object()))
                .map(ApiResource::kind)
                .collect(Collectors.toSet());
    }

    /** The Namespace and the CRD that a copy lived in, and its team's RoleBinding, where Drover has them too. */
    public List<CopyKey> containersOf(CopyKey key) {
        Kind kind = key.object().kind();
        Optional<ApiResource> resource =
                edgeStates.resourceOf(key.edge(), kind).or(() -> hub.discovery().find(kind));
        Stream<CopyKey> definition = resource.stream().map(each -> new CopyKey(key.edge(), each.crdKey()));
        Stream<CopyKey> binding =
                Stream.of(Teams.bindingBeside(key)).filter(each -> key.object().isNamespaced() && !each.equals(key));
        return Stream.of(Stream.of(key.namespace()), definition, binding)
                .flatMap(each -> each)
                .filter(container -> copies.get(container).isPresent())
                .toList();
    }
}
