package dev.drover.pull.gateway;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.hub.DesiredMailbox;
import dev.drover.pull.hub.MailboxIndexBuilder;
import dev.drover.state.CopyQueries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Plans the one batch of orders that takes an agent from what it has been sent to what it is to have. The work follows
 * the copies that have changed, and not all that the edge has. Callers hold the edge's lock.
 */
final class OrderPlanner {

    /** How long orders wait for copies that have yet to be reconciled, so that a new policy's go in one batch. */
    private static final Duration MAX_BATCH_DELAY = Duration.ofSeconds(5);

    /**
     * The next orders of one agent.
     *
     * @param entries each copy that was looked at, as the agent will have it
     * @param manifests those that the agent lacks
     * @param isWhole false if the changes that need a manifest have been left for the next batch
     * @param changes {@link SentOrders#changes} at the time of the plan
     */
    record Batch(
            Map<ObjectKey, MailboxEntry> entries,
            List<GatewayMessage.Order> changed,
            List<ObjectKey> dropped,
            List<WorkManifest> manifests,
            MailboxIndex index,
            boolean isSuspended,
            boolean isWhole,
            long changes) {

        long manifestBytes() {
            return manifests.stream().mapToLong(WorkManifest::size).sum();
        }
    }

    private final CopyQueries copies;
    private final Ticker ticker;
    private final MailboxIndexBuilder indexBuilder;
    private final DesiredMailbox desired;
    private final SentOrders sent;
    private List<Object> holds = List.of();
    private OptionalLong batchingSince = OptionalLong.empty();

    OrderPlanner(
            CopyQueries copies,
            Ticker ticker,
            MailboxIndexBuilder indexBuilder,
            DesiredMailbox desired,
            SentOrders sent) {
        this.copies = copies;
        this.ticker = ticker;
        this.indexBuilder = indexBuilder;
        this.desired = desired;
        this.sent = sent;
    }

    /** Whether anything has changed that the orders depend on. */
    boolean isDue(EdgeClusterSpec edge, AgentHeartbeat heartbeat) {
        List<Object> now = indexBuilder.holds(edge);
        desired.isDirty |= !holds.equals(now);
        holds = now;
        return desired.isDirty
                || sent.index()
                        .filter(index -> !index.isBehind(heartbeat)
                                && index.hubInfo().equals(indexBuilder.hubInfo(edge, heartbeat)))
                        .isEmpty();
    }

    boolean shouldAwaitMoreEntries() {
        boolean hasUnreconciled = copies.count(desired.edge) > desired.entries.size();
        batchingSince =
                hasUnreconciled ? OptionalLong.of(batchingSince.orElseGet(ticker::nanos)) : OptionalLong.empty();
        return hasUnreconciled && !ticker.hasPassed(MAX_BATCH_DELAY, batchingSince.getAsLong());
    }

    /**
     * Returns the orders that are due, if any.
     *
     * @param staged the digests of manifests that the agent has beside its orders
     * @param isWhole whether the batch may have manifests
     */
    Optional<Batch> plan(EdgeClusterSpec edge, AgentHeartbeat heartbeat, Set<String> staged, boolean isWhole) {
        Map<ObjectKey, MailboxEntry> entries = new HashMap<>();
        List<GatewayMessage.Order> changed = new ArrayList<>();
        List<ObjectKey> dropped = new ArrayList<>(0);
        List<WorkManifest> manifests = new ArrayList<>();
        for (ObjectKey key : edge.isSuspended() == sent.isSuspended() ? sent.outdatedKeys() : sent.allKeys()) {
            MailboxEntry before = sent.of(key);
            MailboxEntry after = next(before, desired.of(key), isWhole);
            entries.put(key, after);
            WorkManifest manifest = after.manifest();
            boolean isNew = !SentOrders.digestOf(before).equals(SentOrders.digestOf(after));
            boolean isKept = after.isKept() || edge.isSuspended();
            if (manifest == null && isNew) {
                dropped.add(key);
            } else if (manifest != null && (isNew || isKept != (before.isKept() || sent.isSuspended()))) {
                changed.add(new GatewayMessage.Order(manifest.digest(), isKept));
            }
            if (manifest != null && isNew && !staged.contains(manifest.digest())) {
                manifests.add(manifest);
            }
        }
        MailboxIndex index = index(edge, heartbeat, entries);
        boolean hasIndex = sent.index()
                .filter(last -> last.hasSameContentAs(index) && !last.isBehind(heartbeat))
                .isPresent();
        if (changed.isEmpty() && dropped.isEmpty() && hasIndex) {
            sent.recordEntries(entries, edge.isSuspended());
            desired.isDirty = !isWhole;
            return Optional.empty();
        }
        return Optional.of(
                new Batch(entries, changed, dropped, manifests, index, edge.isSuspended(), isWhole, sent.changes()));
    }

    /** A hold ends only with the manifest that it was lifted for. A header stands only for what the agent has. */
    private static MailboxEntry next(MailboxEntry before, MailboxEntry wanted, boolean isWhole) {
        WorkManifest manifest = wanted.manifest();
        if (manifest == null || manifest.digest().equals(SentOrders.digestOf(before))) {
            return wanted;
        }
        if (manifest.isHeader()) {
            return MailboxEntry.NONE;
        }
        return isWhole ? wanted : MailboxEntry.applying(before.manifest(), before.isKept() || wanted.isKept());
    }

    private MailboxIndex index(EdgeClusterSpec edge, AgentHeartbeat heartbeat, Map<ObjectKey, MailboxEntry> entries) {
        long serial = Math.max(sent.index().map(MailboxIndex::serial).orElse(0L), heartbeat.serial()) + 1;
        if (!sent.hasIndexedEntries()) {
            return indexBuilder.buildWithoutEntries(edge, heartbeat, serial);
        }
        Function<ObjectKey, @Nullable WorkManifest> manifestOf =
                key -> entries.getOrDefault(key, sent.of(key)).manifest();
        boolean hasTeamManifests = sent.allKeys().stream()
                .map(manifestOf)
                .anyMatch(manifest -> manifest != null && manifest.needsImpersonation());
        return indexBuilder.buildWithoutWorks(
                edge, desired, key -> manifestOf.apply(key) != null, hasTeamManifests, heartbeat, serial);
    }

    /** Records a batch as sent, and returns its message. It carries the hub's counter as that is now. */
    GatewayMessage.Orders commit(Batch batch, AgentHeartbeat heartbeat) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        String id =
                HexFormat.of().toHexDigits(random.nextLong()) + HexFormat.of().toHexDigits(random.nextInt());
        MailboxIndex index = batch.index().with(indexBuilder.count(heartbeat));
        sent.recordEntries(batch.entries(), batch.isSuspended());
        sent.recordIndex(id, index);
        desired.isDirty = !batch.isWhole() || batch.changes() != sent.changes();
        return new GatewayMessage.Orders(id, batch.changed(), batch.dropped(), Optional.of(index));
    }
}
