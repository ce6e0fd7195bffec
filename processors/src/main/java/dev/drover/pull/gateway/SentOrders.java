package dev.drover.pull.gateway;

import dev.drover.core.ObjectKey;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.DesiredMailbox;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The orders that one agent has been sent, held as their difference from the {@link DesiredMailbox}. An agent that is
 * up to date thus costs nothing for each copy. Callers hold the edge's lock.
 */
final class SentOrders implements AgentReportImporter.GivenOrders {

    private final DesiredMailbox desired;

    /** The entry as it was sent, for each copy whose manifest or hold has changed since. */
    private Map<ObjectKey, MailboxEntry> outdated = new HashMap<>();

    private String id = "";
    private Optional<MailboxIndex> index = Optional.empty();

    /** Whether the edge was suspended, so that every copy was sent as kept. */
    private boolean isSuspended;

    /** Whether any entry may have a part that only the index carries. */
    private boolean hasIndexedEntries = true;

    private long changes;

    SentOrders(DesiredMailbox desired) {
        this.desired = desired;
        desired.reportChangesTo(this::recordChange);
    }

    private void recordChange(ObjectKey key, MailboxEntry before, MailboxEntry after) {
        if (!digestOf(before).equals(digestOf(after)) || before.isKept() != after.isKept()) {
            outdated.putIfAbsent(key, before);
        }
        hasIndexedEntries |= isIndexed(after);
        changes++;
    }

    static String digestOf(MailboxEntry entry) {
        return entry.manifest() == null ? "" : entry.manifest().digest();
    }

    private static boolean isIndexed(MailboxEntry entry) {
        return entry.removal() != null || entry.rule() != null || entry.needsImpersonation();
    }

    /** How often an entry has changed. */
    long changes() {
        return changes;
    }

    String id() {
        return id;
    }

    Optional<MailboxIndex> index() {
        return index;
    }

    boolean isSuspended() {
        return isSuspended;
    }

    boolean hasIndexedEntries() {
        return hasIndexedEntries;
    }

    /** The entry of a copy as it was last sent. Only its manifest and its hold count. */
    MailboxEntry of(ObjectKey key) {
        MailboxEntry earlier = outdated.get(key);
        return earlier == null ? desired.of(key) : earlier;
    }

    Set<ObjectKey> outdatedKeys() {
        return outdated.keySet();
    }

    /** Every copy that the agent has, or is to have, an order for. */
    Set<ObjectKey> allKeys() {
        Set<ObjectKey> keys = new HashSet<>(desired.entries.keySet());
        keys.addAll(outdated.keySet());
        return keys;
    }

    /** Records what the agent says it holds, in place of what it was sent. */
    void replace(String heldId, Optional<MailboxIndex> heldIndex, Map<ObjectKey, MailboxEntry> held) {
        outdated = new HashMap<>();
        desired.entries.keySet().forEach(key -> record(key, held.getOrDefault(key, MailboxEntry.NONE)));
        held.forEach((key, entry) -> {
            if (!desired.entries.containsKey(key)) {
                record(key, entry);
            }
        });
        id = heldId;
        index = heldIndex.map(each -> each.with(List.of()));
        isSuspended = false;
        hasIndexedEntries = true;
        desired.isDirty = true;
    }

    /** Records the entries that a batch of orders has, or that were found to need none. */
    void recordEntries(Map<ObjectKey, MailboxEntry> entries, boolean wasSuspended) {
        entries.forEach(this::record);
        if (outdated.isEmpty() && entries.size() > 1) {
            outdated = new HashMap<>(); // A map keeps its largest table.
        }
        isSuspended = wasSuspended;
        hasIndexedEntries = hasIndexedEntries
                && Stream.concat(desired.entries.values().stream(), outdated.values().stream())
                        .anyMatch(SentOrders::isIndexed);
    }

    void recordIndex(String nextId, MailboxIndex next) {
        id = nextId;
        index = Optional.of(next);
    }

    private void record(ObjectKey key, MailboxEntry sent) {
        MailboxEntry entry = desired.of(key);
        if (digestOf(entry).equals(digestOf(sent)) && (entry.isKept() == sent.isKept() || sent.manifest() == null)) {
            outdated.remove(key);
        } else {
            outdated.put(key, sent);
        }
    }

    @Override
    public boolean hasManifest(ObjectKey key) {
        return of(key).manifest() != null;
    }

    boolean hasNoManifest() {
        return allKeys().stream().noneMatch(this::hasManifest);
    }

    @Override
    public boolean isReported(ObjectKey key) {
        AgentCopyStatus status = desired.status(key);
        return status != null && !status.digest().isEmpty() && hasManifest(key);
    }

    @Override
    public boolean isFullyReported() {
        return Stream.concat(desired.entries.keySet().stream(), outdated.keySet().stream())
                .allMatch(key -> isReported(key) || !hasManifest(key));
    }

    @Override
    public Optional<MailboxIndex> completeIndex(String completed) {
        return index.filter(any -> id.equals(completed));
    }
}
