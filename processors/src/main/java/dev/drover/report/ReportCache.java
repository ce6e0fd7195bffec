package dev.drover.report;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.placement.PlacementEpochs;
import dev.drover.placement.rules.MatchingPolicies;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Caches a value that is computed from the reports on one hub object's copies, until an input of those reports changes.
 * An edit thus costs one object's copies, and not all of a policy's. Not thread-safe: each owner has its own.
 */
public final class ReportCache<T> {
    /** The matches are a new instance after an edit of the object, of its Namespace, or of a policy that matches. */
    private record Entry<T>(
            PlacementEpochs.Epoch epoch,
            long outages,
            long changedAt,
            long settings,
            MatchingPolicies matches,
            String revision,
            T value) {}

    private final ReportBuilder reports;

    private final Map<ObjectKey, Entry<T>> entries = new HashMap<>();

    public ReportCache(ReportBuilder reports) {
        this.reports = reports;
    }

    /** Empty if the hub no longer has the object. */
    public Optional<T> get(ObjectKey key, BiFunction<HubObject, MatchingPolicies, T> compute) {
        return get(key, reports.edgeStates().outageVersion(), reports.copies().changedAt(key), compute);
    }

    /** As {@link #get}, for a value that follows the changes of copies and the outages of edges by itself. */
    public Optional<T> getUntilEdited(ObjectKey key, BiFunction<HubObject, MatchingPolicies, T> compute) {
        return get(key, 0, 0, compute);
    }

    /** The versions are read before the data, so that a change in between has the value computed again. */
    @SuppressWarnings("ReferenceEquality")
    private Optional<T> get(
            ObjectKey key, long outages, long changedAt, BiFunction<HubObject, MatchingPolicies, T> compute) {
        long settings = reports.restarts().settingsVersion(key);
        MatchingPolicies matches = reports.placements().policyMatches().of(key);
        PlacementEpochs.Epoch epoch = reports.placements().epochs().of(key, matches);
        HubObject source = reports.hub().get(key).orElse(null);
        if (source == null) {
            return Optional.empty();
        }
        Entry<T> entry = entries.get(key);
        if (entry == null
                || !entry.epoch().equals(epoch)
                || entry.outages() != outages
                || entry.changedAt() != changedAt
                || entry.settings() != settings
                || entry.matches() != matches
                || !entry.revision().equals(source.revision())
                || key.is(Kind.JOB)) { // A Job's report also depends on the record of its run.
            entry = new Entry<>(
                    epoch, outages, changedAt, settings, matches, source.revision(), compute.apply(source, matches));
            entries.put(key, entry);
        }
        return Optional.of(entry.value());
    }

    public void retainOnly(List<ObjectKey> objects) {
        entries.keySet().retainAll(new HashSet<>(objects));
    }
}
