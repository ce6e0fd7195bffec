package dev.drover.pull.agent;

import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.pull.cache.ObservedMailbox;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxSnapshot;
import dev.drover.pull.format.MailboxWrite;
import dev.drover.pull.format.ManifestWork;
import dev.drover.pull.format.ManifestWorkPacker;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The mailbox of an agent behind the gateway, which exists only in the agent: the orders as they have arrived, packed
 * into ManifestWorks, and the agent's last report on each. The agent stores and applies it like a mailbox on the hub,
 * so its offline cache serves both ways. {@link GatewayLink} calls it under its lock.
 */
final class GatewayMailbox {

    /** A gateway is told of no more staged manifests than this, and sends the others again. */
    private static final int MAX_STAGED_DIGESTS = 20_000;

    private record Report(AgentCopyStatus status, long version) {}

    private final Map<ObjectKey, WorkManifest> manifests = new HashMap<>();
    private final Set<ObjectKey> kept = new HashSet<>();
    private final Map<String, ManifestWork> works = new TreeMap<>();
    private final Map<ObjectKey, Report> reports = new HashMap<>();

    /** Manifests that have arrived ahead of their orders. They outlast a connection, so no transfer starts over. */
    private final Map<ObjectKey, WorkManifest> staged = new HashMap<>();

    private String id = "";
    private Optional<MailboxIndex> index = Optional.empty();

    /** Rises with each change of the orders or the reports. */
    private long version;

    /** Starts from the orders that the edge has stored, or from none. */
    void reset(Optional<MailboxSnapshot> stored) {
        Stream.of(manifests, works, reports, staged).forEach(Map::clear);
        kept.clear();
        id = stored.map(MailboxSnapshot::id).orElse("");
        index = stored.map(MailboxSnapshot::index);
        stored.ifPresent(snapshot -> {
            snapshot.manifests().forEach(manifest -> manifests.put(manifest.key(), manifest));
            kept.addAll(snapshot.kept());
            for (int at = 0; at < snapshot.works().size(); at++) {
                String name = snapshot.index().works().get(at).name();
                works.put(name, snapshot.works().get(at).named(name));
            }
        });
    }

    /** What the gateway lacks of the agent's orders and reports. */
    List<GatewayMessage> answer(GatewayMessage.Welcome welcome) {
        boolean isKnown = welcome.orders().equals(id);
        List<GatewayMessage> messages = new ArrayList<>();
        if (!isKnown) {
            messages.addAll(GatewayMessage.Held.of(manifests.values().stream()
                    .map(manifest -> new GatewayMessage.HeldOrder(manifest.header(), kept.contains(manifest.key())))
                    .toList()));
        }
        List<String> digests = staged.values().stream()
                .map(WorkManifest::digest)
                .limit(MAX_STAGED_DIGESTS)
                .toList();
        messages.add(new GatewayMessage.Resume(
                id, index.filter(any -> !isKnown).map(each -> each.with(List.of())), digests));
        // The gateway ignored any report on a manifest that it had already taken back.
        messages.addAll(reportsAfter(isKnown ? welcome.reports() : 0));
        return messages;
    }

    private List<GatewayMessage.Reports> reportsAfter(long known) {
        return GatewayMessage.Reports.of(
                version,
                reports.values().stream()
                        .filter(report -> report.version() > known)
                        .map(Report::status)
                        .toList());
    }

    void stage(List<WorkManifest> arrived) {
        arrived.forEach(manifest -> staged.put(manifest.key(), manifest));
    }

    /** Throws, and changes nothing, if the orders name a manifest that has not arrived. */
    void apply(GatewayMessage.Orders orders) {
        Map<String, WorkManifest> byDigest = new HashMap<>();
        Stream.concat(manifests.values().stream(), staged.values().stream())
                .forEach(manifest -> byDigest.put(manifest.digest(), manifest));
        if (!orders.changed().stream().allMatch(order -> byDigest.containsKey(order.digest()))) {
            throw new DroverException("the gateway's orders name a manifest that the agent lacks");
        }
        for (ObjectKey key : orders.dropped()) {
            manifests.remove(key);
            kept.remove(key);
            reports.remove(key);
        }
        for (GatewayMessage.Order order : orders.changed()) {
            WorkManifest manifest = Objects.requireNonNull(byDigest.get(order.digest()));
            manifests.put(manifest.key(), manifest);
            staged.remove(manifest.key(), manifest);
            if (order.isKept()) {
                kept.add(manifest.key());
            } else {
                kept.remove(manifest.key());
            }
        }
        id = orders.id();
        index = orders.index();
        version++;
        repack();
    }

    private void repack() {
        Map<String, List<WorkManifest>> packed = new HashMap<>();
        works.forEach((name, work) -> packed.put(name, work.manifests()));
        ManifestWorkPacker.pack(packed, Set.of(), manifests, key -> false).forEach((name, contents) -> {
            if (contents.isEmpty()) {
                works.remove(name);
            } else {
                works.put(name, withReports(ManifestWork.of(name, contents)));
            }
        });
    }

    private ManifestWork withReports(ManifestWork work) {
        Map<ObjectKey, AgentCopyStatus> statuses = new HashMap<>();
        for (WorkManifest manifest : work.manifests()) {
            Optional.ofNullable(reports.get(manifest.key()))
                    .ifPresent(report -> statuses.put(manifest.key(), report.status()));
        }
        return work.with(version, Map.copyOf(statuses));
    }

    /** Records the reports on one work, and returns the messages with those that have changed. */
    List<GatewayMessage.Reports> report(MailboxWrite.PutStatus write) {
        version++;
        List<AgentCopyStatus> changed = new ArrayList<>();
        write.statuses().forEach((key, status) -> {
            Report last = reports.get(key);
            if (manifests.containsKey(key) && (last == null || !last.status().equals(status))) {
                reports.put(key, new Report(status, version));
                changed.add(status);
            }
        });
        works.computeIfPresent(write.work().name(), (name, work) -> withReports(work));
        return GatewayMessage.Reports.of(version, changed);
    }

    /** The orders and reports as a watch of a mailbox on the hub would show them. */
    ObservedMailbox observed() {
        List<MailboxIndex.WorkRef> listed = new ArrayList<>();
        works.forEach((name, work) -> listed.add(new MailboxIndex.WorkRef(
                name,
                work.hash(),
                IntStream.range(0, work.manifests().size())
                        .filter(place ->
                                kept.contains(work.manifests().get(place).key()))
                        .boxed()
                        .toList())));
        MailboxIndex withWorks =
                index.map(each -> each.with(List.copyOf(listed))).orElse(null);
        return new ObservedMailbox(Map.copyOf(works), id.isEmpty() ? null : new MailboxIndex.Stored(id, 0, withWorks));
    }
}
