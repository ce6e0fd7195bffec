package dev.drover.pull.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Ticker;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.ManifestWork;
import dev.drover.state.ChangeBus;
import dev.drover.state.ChangeEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Caches the ManifestWorks, indexes and Leases of mailboxes: all of them on the hub's side, and its own in an agent.
 * The watches' threads write it, and any thread may read it.
 */
public final class MailboxCache {
    private final Ticker ticker;
    private final Predicate<String> wantsRenewals;
    private final ValueInterner interner = new ValueInterner();
    private final Map<String, ObservedMailbox> mailboxes = new ConcurrentHashMap<>();
    private final Map<String, ObservedAgentLease> leases = new ConcurrentHashMap<>();
    private final ChangeBus changes = new ChangeBus();

    /** {@code wantsRenewals} selects the edges for which even an unchanged renewal of the Lease is published. */
    public MailboxCache(Ticker ticker, Predicate<String> wantsRenewals) {
        this.ticker = ticker;
        this.wantsRenewals = wantsRenewals;
    }

    /** Each event names the EdgeCluster whose mailbox has changed. */
    public ChangeBus changes() {
        return changes;
    }

    public ObservedMailbox of(String edge) {
        return mailboxes.getOrDefault(edge, ObservedMailbox.EMPTY);
    }

    public Optional<ObservedAgentLease> lease(String edge) {
        return Optional.ofNullable(leases.get(edge));
    }

    /** Modifies the given tree. An object is live if it came as a watch event, and not in a list. */
    public void onUpsert(ObjectKey key, ObjectNode object, boolean isLive) {
        Ownership.mailboxEdge(key.namespace()).ifPresent(edge -> {
            if (isWork(key)) {
                ManifestWork work = ManifestWork.read(object, of(edge).works().get(key.name()), interner);
                change(edge, mailbox -> mailbox.with(key.name(), work));
            } else if (isIndex(key)) {
                MailboxIndex.Stored index = MailboxIndex.Stored.read(object);
                change(edge, mailbox -> new ObservedMailbox(mailbox.works(), index));
            } else if (isLease(key)) {
                ObservedAgentLease before = leases.get(edge);
                ObservedAgentLease lease = ObservedAgentLease.read(
                        object, before, isLive ? OptionalLong.of(ticker.nanos()) : OptionalLong.empty());
                leases.put(edge, lease);
                if (before == null || !before.payloadHash().equals(lease.payloadHash()) || wantsRenewals.test(edge)) {
                    publishChange(edge);
                }
            }
        });
    }

    public void onDelete(ObjectKey key) {
        Ownership.mailboxEdge(key.namespace()).ifPresent(edge -> {
            if (isWork(key)) {
                change(edge, mailbox -> mailbox.with(key.name(), null));
            } else if (isIndex(key)) {
                change(edge, mailbox -> new ObservedMailbox(mailbox.works(), null));
            } else if (isLease(key)) {
                leases.remove(edge);
            }
        });
    }

    /** For an agent behind the gateway, whose mailbox comes from no watch. */
    public void replace(String edge, ObservedMailbox next) {
        change(edge, last -> next);
    }

    /** Drops the objects that a complete list of their kind lacks. */
    void retain(Kind kind, Set<ObjectKey> listed) {
        List<ObjectKey> known = new ArrayList<>();
        BiConsumer<String, String> add =
                (edge, name) -> known.add(new ObjectKey(kind, MailboxNames.namespace(edge), name));
        if (kind.equals(Kind.MANIFEST_WORK)) {
            mailboxes.forEach((edge, mailbox) -> mailbox.works().keySet().forEach(name -> add.accept(edge, name)));
        } else if (kind.equals(Kind.MAILBOX_INDEX)) {
            mailboxes.keySet().forEach(edge -> add.accept(edge, MailboxNames.INDEX));
        } else {
            leases.keySet().forEach(edge -> add.accept(edge, MailboxNames.AGENT));
        }
        known.stream().filter(key -> !listed.contains(key)).forEach(this::onDelete);
    }

    private static boolean isWork(ObjectKey key) {
        return key.is(Kind.MANIFEST_WORK) && key.name().startsWith(MailboxNames.WORK_PREFIX);
    }

    private static boolean isIndex(ObjectKey key) {
        return key.is(Kind.MAILBOX_INDEX) && key.name().equals(MailboxNames.INDEX);
    }

    private static boolean isLease(ObjectKey key) {
        return key.is(MailboxNames.LEASES.kind()) && key.name().equals(MailboxNames.AGENT);
    }

    private void change(String edge, UnaryOperator<ObservedMailbox> change) {
        mailboxes.compute(edge, (same, old) -> {
            ObservedMailbox next = change.apply(old == null ? ObservedMailbox.EMPTY : old);
            return next.works().isEmpty() && next.stored() == null ? null : next;
        });
        publishChange(edge);
    }

    public void publishChange(String edge) {
        changes.publish(new ChangeEvent.OfObject(ChangeEvent.Type.CHANGED, ObjectKey.ofEdge(edge)));
    }
}
