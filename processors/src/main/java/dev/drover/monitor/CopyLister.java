package dev.drover.monitor;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.monitor.FleetCounter.State;
import dev.drover.monitor.history.StoredTimes;
import dev.drover.monitor.rules.EdgeFlags;
import dev.drover.monitor.rules.ListPage;
import dev.drover.monitor.rules.ListedCopy;
import dev.drover.monitor.rules.Since;
import dev.drover.report.ReportBuilder;
import dev.drover.revision.StoredRolloutIndex;
import dev.drover.rollout.rules.EdgePosition;
import dev.drover.spi.Policy;
import dev.drover.state.CopyState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Lists the copies of a cell, an edge or a hub object for the fleet page, worst first. The page's thread owns it. */
final class CopyLister {
    private record Found(CopyKey key, State state, boolean isCurrent) {
        static Found of(CopyReport report) {
            return new Found(report.copy(), State.of(report), report.isCurrent());
        }
    }

    /** What a policy's stored status and rollout record say: since when it is ready, and where its edges are. */
    private record Stored(Optional<Long> readySince, Map<String, EdgePosition> positions) {}

    private final ReportBuilder reports;
    private final HistoryBean history;
    private final CopyImageReader images;
    private final StoredRolloutIndex rollouts;

    CopyLister(ReportBuilder reports, HistoryBean history) {
        this.reports = reports;
        this.history = history;
        this.images = history.copies.images;
        this.rollouts = new StoredRolloutIndex(reports.hub());
    }

    ListPage<ListedCopy> of(Stream<CopyReport> inCell, int offset) {
        return page(inCell.map(Found::of), offset);
    }

    /** When the last of a cell's copies became ready. Empty unless all are, and have been counted so. */
    Optional<Since> readySince(Stream<CopyReport> inCell) {
        Map<ObjectKey, Stored> stored = new HashMap<>();
        List<Optional<Since>> times = inCell.map(report -> describe(Found.of(report), stored))
                .map(copy -> copy.since().filter(any -> copy.state().equals(State.READY.label())))
                .toList();
        return times.contains(Optional.<Since>empty())
                ? Optional.empty()
                : times.stream().flatMap(Optional::stream).max(Comparator.comparingLong(Since::time));
    }

    ListPage<ListedCopy> onEdge(String edge, int offset) {
        List<CopyKey> keys = new ArrayList<>();
        reports.copies().forEach(edge, (key, copy) -> keys.add(key));
        return page(keys.stream().flatMap(key -> find(key, "").stream()), offset);
    }

    /** With an image, only the copies that have it or await it. */
    ListPage<ListedCopy> ofObject(ObjectKey object, String image, int offset) {
        return page(reports.copies().of(object).stream().flatMap(key -> find(key, image).stream()), offset);
    }

    private Optional<Found> find(CopyKey key, String image) {
        return reports.copies()
                .get(key)
                .filter(copy -> !copy.isWithdrawn()
                        && (image.isEmpty() || images.of(copy).has(image)))
                .map(copy -> copy.isUnwanted()
                        ? new Found(key, State.UNWANTED, false)
                        : Found.of(reports.hub()
                                .get(copy.source())
                                .map(source -> reports.of(key, source))
                                .orElseGet(() -> reports.asLastReconciled(key, copy))));
    }

    private ListPage<ListedCopy> page(Stream<Found> copies, int offset) {
        Comparator<Found> order = Comparator.<Found>comparingInt(found -> State.WORST_FIRST.indexOf(found.state()))
                .thenComparing(found -> found.key().object())
                .thenComparing(found -> found.key().edge());
        Map<ObjectKey, Stored> stored = new HashMap<>();
        return ListPage.of(copies.sorted(order).toList(), offset).map(found -> describe(found, stored));
    }

    private ListedCopy describe(Found found, Map<ObjectKey, Stored> storedByPolicy) {
        CopyKey key = found.key();
        ObjectKey source = reports.copies().sourceOf(key);
        CopyState copy = reports.copies().get(key).orElseGet(() -> CopyState.of(source));
        List<Stored> stored = reports.placements()
                .policyMatches()
                .of(source)
                .policies()
                .filter(policy -> reports.placements().decision(policy).edges().contains(key.edge()))
                .map(policy -> storedByPolicy.computeIfAbsent(policy.key(), same -> read(policy)))
                .toList();
        int revision = stored.stream()
                .flatMap(each -> Stream.ofNullable(each.positions().get(key.edge())))
                .mapToInt(EdgePosition::revision)
                .findFirst()
                .orElse(0);

        String word = found.state().wordOn(reports.edgeStates().get(key.edge()).health());
        boolean isReady = word.equals(State.READY.label());
        Optional<Since> since = history.since(key, found.state())
                .map(seen -> isReady && !seen.isExact() ? extend(seen, key, copy, stored) : seen);
        long generation = reports.hub().get(source).map(HubObject::generation).orElse(0L);
        return new ListedCopy(key, source, word, since, images.of(copy), revision, found.isCurrent() ? generation : 0);
    }

    private Stored read(Policy policy) {
        Optional<HubObject> object = reports.hub().get(policy.key());
        return new Stored(
                object.flatMap(each -> StoredTimes.trueSince(
                        reports.hub()
                                .dialects()
                                .translate(policy.key().kind(), each.status().tree()),
                        "Ready")),
                object.filter(any -> policy.rollout().isPresent())
                        .flatMap(each -> rollouts.of(each).record())
                        .map(record -> record.edges())
                        .orElse(Map.of()));
    }

    /**
     * A copy that was ready at the start has been so for as long as the hub's conditions call its policy and its edge
     * ready, but not from before it was last written. The hub's counter on a copy is the time of that change.
     */
    private Since extend(Since seen, CopyKey key, CopyState copy, List<Stored> stored) {
        ObservedCopy observed = copy.observed();
        long written = observed == null ? seen.time() : observed.provenance().count();
        long policy =
                stored.stream().flatMap(each -> each.readySince().stream()).reduce(seen.time(), Math::min);
        long edge = history.edges
                .since(key.edge(), EdgeFlags.CONNECTED)
                .orElse(seen)
                .time();
        return Since.atLeast(Math.min(seen.time(), Math.max(written, Math.max(policy, edge))));
    }
}
