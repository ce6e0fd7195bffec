package dev.drover.placement;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.NamespaceGrants;
import dev.drover.spi.Policy;
import dev.drover.state.ChangeLog;
import dev.drover.state.CopyQueries;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The Camel bean {@code grants}: finds the namespaces whose EdgeGrants have changed, and what to requeue for each. The
 * queue {@code grants} has one key, so one exchange at a time calls {@link #changedNamespaces}.
 */
public final class GrantsBean {
    private final HubQueries hub;
    private final CopyQueries copies;
    private final ChangeLog<String>.Cursor edited;
    private volatile Map<String, NamespaceGrants> known = Map.of();

    public GrantsBean(HubQueries hub, CopyQueries copies) {
        this.hub = hub;
        this.copies = copies;
        this.edited = hub.grants().newCursor();
    }

    /** Whether a change of a hub object can change which grants cover a namespace. */
    public boolean areAffectedBy(ObjectKey changed) {
        return changed.is(Kind.EDGE_GRANT)
                || (changed.is(Kind.NAMESPACE) && !hub.grants().isEmpty());
    }

    /**
     * The namespaces whose grants differ from those at the last call, or have differed in between. A copy may have been
     * written under a grant that came and went between two calls.
     */
    public Set<String> changedNamespaces() {
        Set<String> changed = new HashSet<>(edited.advance());
        Map<String, NamespaceGrants> before = known;
        Map<String, NamespaceGrants> now = new HashMap<>();
        Stream.concat(hub.keys(Kind.NAMESPACE).stream().map(ObjectKey::name), hub.grants().namedNamespaces().stream())
                .forEach(namespace -> now.put(namespace, hub.grantsOf(namespace)));
        now.values().removeIf(NamespaceGrants.NONE::equals);
        known = now;
        Stream.concat(before.keySet().stream(), now.keySet().stream())
                .filter(namespace -> !Objects.equals(before.get(namespace), now.get(namespace)))
                .forEach(changed::add);
        return changed;
    }

    /** The TeamPropagations of these namespaces, and the admins' policies, whose rules count there in another way. */
    public List<ObjectKey> policiesOf(Set<String> namespaces) {
        Stream<Policy> ofAdmins = namespaces.isEmpty() ? Stream.empty() : hub.policyIndex().ofAdmins().all().stream();
        Stream<Policy> ofTeams = namespaces.stream().flatMap(team -> hub.policyIndex().ofTeam(team).all().stream());
        return Stream.concat(ofTeams, ofAdmins).map(Policy::key).toList();
    }

    /** The hub objects in these namespaces. */
    public List<ObjectKey> objectsOf(Set<String> namespaces) {
        return namespaces.stream()
                .flatMap(namespace -> hub.keysIn(namespace).stream())
                .toList();
    }

    /** The copies in these namespaces, and the Namespaces themselves, with or without a hub object behind them. */
    public List<CopyKey> copiesOf(Set<String> namespaces) {
        return hub.edges().stream()
                .flatMap(edge -> namespaces.stream().map(name -> new CopyKey(edge.name(), ObjectKey.ofNamespace(name))))
                .flatMap(namespace -> Stream.concat(
                        Stream.of(namespace).filter(each -> copies.get(each).isPresent()),
                        copies.in(namespace, (key, copy) -> true)))
                .toList();
    }
}
