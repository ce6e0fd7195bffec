package dev.drover.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.edge.Commons;
import dev.drover.edge.Digest;
import dev.drover.mailbox.AgentNote;
import dev.drover.mailbox.Errand;
import dev.drover.mailbox.Letter;
import dev.drover.mailbox.Receipt;
import dev.drover.mailbox.Work;
import dev.drover.model.Document;
import dev.drover.model.Health;
import dev.drover.model.ObjectKey;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The other end of one mailbox. It does as it is told, and only when a test says so. */
final class ScriptedAgent {
    private final MemoryMailboxes hub;
    private final String edge;
    private final Map<ObjectKey, Letter> held = new HashMap<>();
    private long count;
    private final Map<ObjectKey, Run> runs = new HashMap<>();

    ScriptedAgent(MemoryMailboxes hub, String edge) {
        this.hub = hub;
        this.edge = edge;
    }

    Set<ObjectKey> holdings() {
        return Set.copyOf(held.keySet());
    }

    /** As if it had obeyed an index with this count. */
    void remember(long obeyed) {
        count = obeyed;
    }

    /** As if the edge's ledger had a run of the Job with this hub UID. */
    void rememberRun(ObjectKey job, String uid) {
        runs.put(job, new Run(uid, Document.EMPTY));
    }

    /** Carries out the mailbox, if that is whole, and reports. */
    void turn() {
        hub.view.of(edge).whole().ifPresent(whole -> {
            if (!whole.index().count().isForeign(count)) {
                count = whole.index().count().value();
                whole.letters()
                        .filter(letter -> !whole.kept().contains(letter.key()))
                        .forEach(letter -> held.put(letter.key(), letter));
                held.keySet().removeAll(whole.index().removals().keySet());
            }
            Set<ObjectKey> strays = new HashSet<>(held.keySet());
            for (Work work : whole.works()) {
                Map<ObjectKey, Receipt> receipts = work.letters().stream()
                        .collect(Collectors.toMap(Letter::key, letter -> receipt(letter.key(), letter.seal())));
                strays.removeAll(receipts.keySet());
                send(new Errand.Answer(work, receipts, Instant.EPOCH));
            }
            renew(whole.id(), strays.stream().map(key -> receipt(key, "")).toList());
        });
    }

    void renew(String completed, List<Receipt> strays) {
        List<String> idleJobs = runs.keySet().stream()
                .filter(job -> hub.view.of(edge).works().values().stream()
                        .flatMap(work -> work.letters().stream())
                        .noneMatch(letter -> letter.key().equals(job)))
                .map(job -> runs.get(job).uid())
                .toList();
        AgentNote note = new AgentNote(
                new AgentNote.Identity("9.9", "v1", "hub-1", "its-uid", ""),
                Health.READY,
                count,
                0,
                false,
                Map.of(),
                new AgentNote.Account(completed, strays, idleJobs));
        send(new Errand.Renew(note, "agent", Duration.ofMinutes(1), Instant.EPOCH));
    }

    private Receipt receipt(ObjectKey key, String seal) {
        Letter letter = held.get(key);
        return letter == null
                ? new Receipt(key, seal, false, null, null, runs.get(key), "")
                : new Receipt(
                        key,
                        seal,
                        letter.seal().equals(seal),
                        null,
                        seen(key, letter.put().stamped(count)),
                        null,
                        "");
    }

    static Seen seen(ObjectKey key, JsonNode object) {
        return Digest.of(key, object, new Commons());
    }

    private void send(Errand errand) {
        hub.send(errand.request(edge)).join();
    }
}
