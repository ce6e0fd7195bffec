package dev.drover.pull.gateway;

import dev.drover.core.CopyKey;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.WorkManifest;
import dev.drover.pull.gateway.protocol.GatewayMessage;
import dev.drover.pull.gateway.protocol.ProtocolLimits;
import dev.drover.pull.hub.AgentReportImporter;
import dev.drover.pull.hub.DesiredMailbox;
import dev.drover.state.ChangeEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes one agent's messages into the state of its edge: which orders the agent holds, its reports and its heartbeat.
 * The copies that this affects go to the {@link GatewayBacklog}. Callers hold the edge's lock.
 */
final class AgentMessageImporter {

    private final String edge;
    private final AgentReportImporter.Caches caches;
    private final DesiredMailbox desired;
    private final SentOrders sent;
    private final AgentReportImporter reports;
    private final GatewayBacklog backlog;

    private Map<ObjectKey, MailboxEntry> held = new HashMap<>();
    private long heldChars;
    private @Nullable AgentHeartbeat heartbeat;
    private long reportsVersion;
    private boolean isHeartbeatDue;

    AgentMessageImporter(
            AgentReportImporter.Caches caches, DesiredMailbox desired, SentOrders sent, GatewayBacklog backlog) {
        this.edge = desired.edge;
        this.caches = caches;
        this.desired = desired;
        this.sent = sent;
        this.backlog = backlog;
        this.reports = new AgentReportImporter(caches, desired, this::onChange);
    }

    private void onChange(ChangeEvent.Type type, CopyKey key) {
        if (type == ChangeEvent.Type.CHANGED) {
            backlog.add(key);
        } else {
            backlog.markChanged(caches.copies().sourceOf(key));
        }
        caches.edgeStates().changes().publish(new ChangeEvent.OfCopy(type, key, true));
    }

    @Nullable
    AgentHeartbeat heartbeat() {
        return heartbeat;
    }

    /** Starts a connection, and returns what the gateway has from the agent. */
    GatewayMessage.Welcome welcome(boolean isSameHolder) {
        held = new HashMap<>();
        heldChars = 0;
        reportsVersion = isSameHolder ? reportsVersion : 0;
        return new GatewayMessage.Welcome(sent.id(), reportsVersion);
    }

    void importHeld(GatewayMessage.Held message) {
        for (GatewayMessage.HeldOrder order : message.orders()) {
            held.put(order.manifest().key(), MailboxEntry.applying(order.manifest(), order.isKept()));
            heldChars += order.manifest().put().body().text().length();
        }
        if (held.size() > ProtocolLimits.HELD_ORDERS || heldChars > ProtocolLimits.EDGE_CHARS) {
            held = new HashMap<>();
            throw new DroverException("it holds over " + ProtocolLimits.HELD_ORDERS + " orders, or over "
                    + (ProtocolLimits.EDGE_CHARS >> 20) + " MiB of them");
        }
    }

    void importResume(GatewayMessage.Resume resume) {
        if (!desired.isLoaded) {
            load(resume.index());
            sent.replace(resume.orders(), resume.index(), held);
        } else if (!resume.orders().equals(sent.id())) {
            List<ObjectKey> lost = sent.allKeys().stream()
                    .filter(key -> sent.hasManifest(key) && !held.containsKey(key))
                    .toList();
            held.values().forEach(this::keepIfUnordered);
            sent.replace(resume.orders(), resume.index(), held);
            importLosses(lost);
        }
        held = new HashMap<>();
        isHeartbeatDue = true;
    }

    /** Takes over what an earlier run of Drover gave the agent, so that a restart changes nothing. */
    private void load(Optional<MailboxIndex> index) {
        List<WorkManifest> manifests = new ArrayList<>(held.size());
        Set<ObjectKey> kept = new HashSet<>();
        held.forEach((key, entry) -> {
            manifests.add(Objects.requireNonNull(entry.manifest()));
            if (entry.isKept()) {
                kept.add(key);
            }
        });
        index.filter(each -> each.hub().equals(caches.hub().id()))
                .ifPresent(own -> desired.load(manifests, kept, own, heartbeat));
        manifests.forEach(reports::track);
        desired.isLoaded = true;
        backlog.addAll(edge);
    }

    /** An agent that started with its edge down names its stored orders only on a later connection. */
    private void keepIfUnordered(MailboxEntry heldEntry) {
        WorkManifest manifest = Objects.requireNonNull(heldEntry.manifest());
        MailboxEntry entry = desired.of(manifest.key());
        if (entry.manifest() == null
                && entry.isKept()
                && manifest.hub().equals(caches.hub().id())) {
            desired.put(manifest.key(), new MailboxEntry(manifest, true, null, entry.rule()));
            backlog.add(new CopyKey(edge, manifest.key()));
        }
    }

    /** Records that the agent has new orders, which have no manifest for these copies. */
    void importLosses(List<ObjectKey> dropped) {
        dropped.forEach(key -> reports.importLossOfManifest(key, backlog::add));
        reports.awaitAnswer();
    }

    /** Ignores a report on a copy that the agent has no manifest for. */
    void importReports(GatewayMessage.Reports message) {
        for (AgentCopyStatus status : message.statuses()) {
            WorkManifest manifest = sent.of(status.key()).manifest();
            if (manifest != null && manifest.hub().equals(caches.hub().id())) {
                AgentCopyStatus before = desired.status(status.key());
                boolean fits = desired.statusChars() + status.size() - (before == null ? 0 : before.size())
                        <= ProtocolLimits.EDGE_CHARS;
                reports.importStatus(
                        fits ? status.withSource(manifest.source()) : tooMuch(manifest),
                        manifest.source(),
                        backlog::add);
            }
        }
        reportsVersion = Math.max(reportsVersion, message.version());
        isHeartbeatDue |= !reports.isCaughtUp()
                && heartbeat != null
                && heartbeat.inventory().indexId().equals(sent.id());
    }

    private static AgentCopyStatus tooMuch(WorkManifest manifest) {
        String message = "the reports of its edge are over " + (ProtocolLimits.EDGE_CHARS >> 20) + " MiB in all";
        return new AgentCopyStatus(
                manifest.key(), manifest.digest(), false, new Problem(ProblemReason.REJECTED, message), null, null, "");
    }

    void importHeartbeat(AgentHeartbeat next) {
        heartbeat = next;
        isHeartbeatDue = true;
    }

    void importProgress(GatewayMessage.Progress progress) {
        if (heartbeat != null) {
            importHeartbeat(heartbeat.withProgress(progress.count(), progress.serial(), progress.completed()));
        }
    }

    /** For a preview, which may read between new orders and the agent's answer to them. */
    void assumeListed() {
        reports.assumeListed(heartbeat);
    }

    /** Call it after the last of the messages that came together, and after new orders. */
    void finish() {
        if (isHeartbeatDue && desired.isLoaded) {
            isHeartbeatDue = false;
            reports.importHeartbeat(heartbeat, sent, backlog::add);
        }
        reports.recordAgentState(heartbeat, sent::hasNoManifest);
    }
}
