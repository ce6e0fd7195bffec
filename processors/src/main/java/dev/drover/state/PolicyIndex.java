package dev.drover.state;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the parsed policies in groups: one for the admins, and one for each team. Only the admins' policies and a
 * namespace's own can select an object in it, so no question about one namespace reads another team's policies. The
 * {@link HubCache} writes the index, and any thread may read it.
 */
public final class PolicyIndex {

    /**
     * The policies of one team or of the admins, sorted by key. An edit of any of them replaces the group, so readers
     * can compare groups with {@code ==}.
     *
     * @param version differs from that of every earlier group of the same team
     */
    public record Group(
            List<Policy> all,
            List<Policy> withDependencies,
            List<Policy> withRollout,
            List<Policy> collecting,
            long version) {

        private static final Group EMPTY = of(List.of(), 0);

        private static Group of(Collection<Policy> sorted, long version) {
            return new Group(
                    List.copyOf(sorted),
                    sorted.stream().filter(Policy::sendsDependencies).toList(),
                    sorted.stream()
                            .filter(each ->
                                    each.rollout().isPresent() || !each.after().isEmpty())
                            .toList(),
                    sorted.stream()
                            .filter(each -> !each.collectRules().isEmpty())
                            .toList(),
                    version);
        }

        private Group with(ObjectKey key, @Nullable Policy policy, long nextVersion) {
            Stream<Policy> others = all.stream().filter(each -> !each.key().equals(key));
            Stream<Policy> next = Stream.concat(others, Stream.ofNullable(policy));
            return of(next.sorted(Comparator.comparing(Policy::key)).toList(), nextVersion);
        }
    }

    private record Snapshot(Map<ObjectKey, Policy> byKey, Group everyone) {}

    @GuardedBy("this")
    private final SortedMap<ObjectKey, Policy> byKey = new TreeMap<>();

    private final Map<String, Group> teams = new ConcurrentHashMap<>();
    private volatile Group admins = Group.EMPTY;

    /** Null from an edit until the next read, so that a list of a thousand policies makes one snapshot. */
    private volatile @Nullable Snapshot snapshot;

    @GuardedBy("this")
    private long edits;

    @GuardedBy("this")
    private int sendingDependencies;

    PolicyIndex() {}

    /** Adds or replaces a policy, or removes it if {@code policy} is null. */
    synchronized void put(ObjectKey key, @Nullable Policy policy) {
        snapshot = null;
        byKey.compute(key, (same, old) -> policy);
        Group before = groupOf(key);
        Group next = before.with(key, policy, ++edits);
        sendingDependencies +=
                next.withDependencies().size() - before.withDependencies().size();
        if (Teams.isTeamPolicy(key)) {
            teams.compute(key.namespace(), (same, old) -> next.all().isEmpty() ? null : next);
        } else {
            admins = next;
        }
    }

    /** Whether any policy sends its objects' dependencies along. Unlike {@link #everyone}, this takes no snapshot. */
    synchronized boolean doesAnySendDependencies() {
        return sendingDependencies > 0;
    }

    /** Every policy. The map is replaced after any policy's edit. */
    Map<ObjectKey, Policy> byKey() {
        return snapshot().byKey();
    }

    Group everyone() {
        return snapshot().everyone();
    }

    private Snapshot snapshot() {
        Snapshot known = snapshot;
        return known == null ? takeSnapshot() : known;
    }

    private synchronized Snapshot takeSnapshot() {
        Snapshot taken = snapshot;
        if (taken == null) {
            taken = new Snapshot(Collections.unmodifiableMap(new TreeMap<>(byKey)), Group.of(byKey.values(), edits));
            snapshot = taken;
        }
        return taken;
    }

    public Group ofAdmins() {
        return admins;
    }

    /** The TeamPropagations in a namespace. */
    public Group ofTeam(String namespace) {
        return teams.getOrDefault(namespace, Group.EMPTY);
    }

    /** The group that a policy belongs to, or did. */
    public Group groupOf(ObjectKey policy) {
        return Teams.isTeamPolicy(policy) ? ofTeam(policy.namespace()) : admins;
    }

    /** The policies that can select an object in a hub namespace, sorted by key: the admins', and that team's. */
    public List<Policy> concerning(String namespace) {
        return join(admins.all(), ofTeam(namespace).all());
    }

    /** Those of {@link #concerning} that send their objects' dependencies along. */
    public List<Policy> withDependencies(String namespace) {
        return join(admins.withDependencies(), ofTeam(namespace).withDependencies());
    }

    /** Those of {@link #concerning} that have a rollout, or come after others. */
    public List<Policy> withRollout(String namespace) {
        return join(admins.withRollout(), ofTeam(namespace).withRollout());
    }

    /** The admins' policies have no namespace, so they sort first. */
    public static List<Policy> join(List<Policy> ofAdmins, List<Policy> ofTeam) {
        if (ofAdmins.isEmpty() || ofTeam.isEmpty()) {
            return ofTeam.isEmpty() ? ofAdmins : ofTeam;
        }
        return Stream.concat(ofAdmins.stream(), ofTeam.stream()).toList();
    }
}
