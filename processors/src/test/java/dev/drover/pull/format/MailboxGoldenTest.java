package dev.drover.pull.format;

import static dev.drover.pull.format.GoldenMailbox.HEARTBEAT;
import static dev.drover.pull.format.GoldenMailbox.MANIFESTS;
import static dev.drover.pull.format.GoldenMailbox.NOW;
import static dev.drover.pull.format.GoldenMailbox.STATUSES;
import static dev.drover.pull.format.GoldenMailbox.body;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.GoldenFiles;
import dev.drover.core.Json;
import dev.drover.edge.watch.ValueInterner;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Pins the bytes of a mailbox, which hubs and agents of different versions exchange. */
class MailboxGoldenTest {
    private static final String UNLISTED = "drover.dev/strays";

    @Test
    void aManifestWorksSpecIsStoredAsBefore() {
        GoldenFiles.assertMatches(
                "mailbox-work", body(new MailboxWrite.PutWork("copies-1", false, MANIFESTS, MANIFESTS)));

        ManifestWork read = ManifestWork.read(GoldenFiles.read("mailbox-work"), null, new ValueInterner());
        assertThat(read.manifests()).isEqualTo(MANIFESTS);
        assertThat(read.hash())
                .isEqualTo(GoldenFiles.read("mailbox-index")
                        .at("/spec/works/0/hash")
                        .asText());
    }

    @Test
    void aManifestWorksStatusIsStoredAsBefore() {
        GoldenFiles.assertMatches(
                "mailbox-work-status",
                body(new MailboxWrite.PutStatus(GoldenMailbox.work(Json.object()), STATUSES, NOW)));

        ManifestWork read =
                GoldenMailbox.work(GoldenFiles.read("mailbox-work-status").path("status"));
        assertThat(read.statuses()).isEqualTo(STATUSES);
        assertThat(read.isStatusCurrent()).isTrue();
    }

    @Test
    void theIndexIsStoredAsBefore() {
        MailboxIndex index = GoldenMailbox.snapshot().index();
        GoldenFiles.assertMatches("mailbox-index", body(new MailboxWrite.PutIndex(index, false)));

        assertThat(MailboxIndex.read(GoldenFiles.read("mailbox-index").path("spec")))
                .contains(index);
    }

    @Test
    void theLeaseAndItsUnlistedCopiesAreStoredAsBefore() {
        JsonNode written = body(new MailboxWrite.RenewLease(HEARTBEAT, "holder-1", Duration.ofSeconds(40), NOW));
        assertThat(decompressed(written)).isEqualTo(decompressed(GoldenFiles.read("agent-lease")));

        assertThat(AgentHeartbeat.read(GoldenFiles.read("agent-lease"))).isEqualTo(HEARTBEAT);
    }

    private static String decompressed(JsonNode lease) {
        ObjectNode annotations = (ObjectNode) lease.at("/metadata/annotations");
        annotations.put(UNLISTED, GoldenMailbox.gunzip(annotations.path(UNLISTED)));
        return Json.write(lease);
    }
}
