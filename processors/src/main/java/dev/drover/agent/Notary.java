package dev.drover.agent;

import dev.drover.edge.Link;
import dev.drover.mailbox.AgentNote;
import dev.drover.mailbox.Consignment;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Mailbox;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Reason;
import dev.drover.model.Resource;
import dev.drover.model.UnsearchedKinds;
import dev.drover.store.EdgeState;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Composes what an agent's Lease says. */
final class Notary {
    /** So long may withdrawals take before those that are left are told of. */
    private static final Duration WITHDRAWING = Duration.ofSeconds(3);

    /** While more than these are under way, a list of them would only swell each renewal. */
    private static final int FEW = 50;

    private static final Health STARTING =
            new Health(Health.State.UNHEARD, Reason.UNREACHABLE.word(), "its agent has yet to look at every copy");

    private final Agent.Post post;
    private final Link link;
    private final Orders orders;
    private final Receiver receiver;
    private final Receipts receipts;
    private final Reporter reporter;
    private AgentNote.Account account = AgentNote.Account.NONE;
    private boolean isWaiting;

    Notary(Agent.Post post, Link link, Orders orders, Receiver receiver, Receipts receipts, Reporter reporter) {
        this.post = post;
        this.link = link;
        this.orders = orders;
        this.receiver = receiver;
        this.receipts = receipts;
        this.reporter = reporter;
    }

    AgentNote compose() {
        EdgeState state = post.store().edges().get(post.edge());
        Health health = state.isOpen()
                ? receiver.fault().or(reporter::fault).orElse(reporter.vouches() ? Health.READY : STARTING)
                : state.health().is(Health.State.UNHEARD) || state.health().is(Health.State.READY)
                        ? STARTING
                        : state.health();
        isWaiting = false;
        if (state.isOpen() && receiver.hasDecided()) {
            accountFor(post.mailbox(), state.unsearched());
        }
        return new AgentNote(
                new AgentNote.Identity(
                        post.version(),
                        state.version(),
                        post.first().map(Index::hub).orElse(""),
                        link.identity(),
                        link.servedBy().equals(post.edge()) ? "" : link.servedBy()),
                health,
                receiver.count(),
                receiver.serial(),
                receiver.hasLeft(),
                kinds(state),
                account);
    }

    /** Whether the last note left out withdrawals that are under way. */
    boolean isWaiting() {
        return isWaiting;
    }

    /**
     * A mailbox that is refused is accounted for too, so that the hub can tell what it would do. That one need not be
     * whole, since a backup can fall between two writes, and nothing completes it while the hub is behind.
     */
    private void accountFor(Mailbox mailbox, UnsearchedKinds unsearched) {
        Optional<Consignment> whole = mailbox.whole();
        String id = whole.map(Consignment::id).orElse("");
        boolean isObeyed =
                orders.consignment().filter(now -> now.id().equals(id)).isPresent();
        boolean isRefused = mailbox.index()
                .filter(index -> index.hub().equals(post.store().hubId()) && receiver.refuses(index))
                .isPresent();
        if (!isObeyed && !isRefused) {
            return;
        }
        Set<ObjectKey> named = whole
                .map(Consignment::works)
                .orElse(List.copyOf(mailbox.works().values()))
                .stream()
                .flatMap(work -> work.letters().stream())
                .map(Letter::key)
                .collect(Collectors.toSet());
        isWaiting = isObeyed && receipts.countLeaving(named) > (orders.hasStoodFor(WITHDRAWING) ? FEW : 0);
        if (!isWaiting) {
            account = new AgentNote.Account(
                    id, receipts.strays(named), false, receipts.idleJobs(), link.hasLostJobs(), unsearched);
        }
    }

    private Map<Kind, AgentNote.Served> kinds(EdgeState state) {
        Map<Kind, Boolean> areCustom = new HashMap<>();
        state.kinds().forEach((kind, watched) -> areCustom.put(kind, watched.isCustom()));
        orders.letters()
                .forEach(letter ->
                        areCustom.put(letter.key().kind(), letter.put().isCustom()));
        Map<Kind, AgentNote.Served> kinds = new HashMap<>();
        areCustom.forEach((kind, isCustom) -> {
            Optional<Resource> resource = state.catalog().find(kind);
            kinds.put(
                    kind,
                    new AgentNote.Served(
                            resource.map(Resource::versions).orElse(List.of()),
                            isCustom,
                            resource.filter(any -> isCustom)
                                    .map(Resource::plural)
                                    .orElse(""),
                            state.watched(kind)
                                    .map(watched -> watched.listing().problem())
                                    .orElse(null)));
        });
        return kinds;
    }
}
