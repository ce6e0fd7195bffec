package dev.drover.itest.scale;

import dev.drover.kube.ApiServer;
import dev.drover.kube.Reply;
import dev.drover.mailbox.AgentNote;
import dev.drover.mailbox.Consignment;
import dev.drover.mailbox.Index;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Mailbox;
import dev.drover.mailbox.Receipt;
import dev.drover.mailbox.Work;
import dev.drover.mailbox.WorkStatus;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** An agent with no edge. It says that each copy is ready as soon as its mailbox is complete. */
final class SimulatedAgent {
    private static final AgentNote.Served SERVED = new AgentNote.Served(List.of("v1"), false, "", null);

    private final String edge;
    private final ApiServer hub;
    private final BiFunction<Letter, Index, Receipt> receipts;
    private final String identity = UUID.randomUUID().toString();
    private final Map<String, Work.Edition> answered = new HashMap<>();
    private final AtomicBoolean isRenewing = new AtomicBoolean();
    private volatile AgentNote note = note("", 0, 0, Map.of(), "");
    private volatile Duration span = Duration.ZERO;

    SimulatedAgent(String edge, ApiServer hub, BiFunction<Letter, Index, Receipt> receipts) {
        this.edge = edge;
        this.hub = hub;
        this.receipts = receipts;
    }

    /** Writes the status of each ManifestWork that has changed, and says whether the hub took them all. */
    synchronized boolean answer(Mailbox mailbox) {
        return mailbox.whole().map(this::answer).orElse(true);
    }

    private boolean answer(Consignment whole) {
        Index index = whole.index();
        for (Work work : whole.works()) {
            if (!work.edition().equals(answered.get(work.name()))) {
                Map<ObjectKey, Receipt> due = work.letters().stream()
                        .collect(Collectors.toMap(Letter::key, letter -> receipts.apply(letter, index)));
                Reply reply = hub.send(WorkStatus.write(edge, work, due, Instant.now()))
                        .join();
                if (!reply.isOk()) {
                    return false;
                }
                answered.put(work.name(), work.edition());
            }
        }
        Map<Kind, AgentNote.Served> kinds = new HashMap<>();
        whole.letters().forEach(letter -> kinds.put(letter.key().kind(), SERVED));
        boolean isNews = span.isZero() || !kinds.equals(note.kinds());
        note = note(index.hub(), index.count().value(), index.serial(), kinds, whole.id());
        span = index.brief().unreachableAfter();
        if (isNews) {
            renew();
        }
        return true;
    }

    private AgentNote note(String hubId, long count, long serial, Map<Kind, AgentNote.Served> kinds, String completed) {
        return new AgentNote(
                new AgentNote.Identity("simulated", "v1.34.0", hubId, identity, ""),
                Health.READY,
                count,
                serial,
                false,
                kinds,
                new AgentNote.Account(completed, List.of(), List.of()));
    }

    /** Does nothing before its first index, or while the last renewal has no answer. */
    void renew() {
        if (!span.isZero() && isRenewing.compareAndSet(false, true)) {
            hub.send(note.renew(edge, identity, span, Instant.now()).forMetadata())
                    .thenRun(() -> isRenewing.set(false));
        }
    }
}
