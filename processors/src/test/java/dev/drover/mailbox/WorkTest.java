package dev.drover.mailbox;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.Fixtures.yaml;
import static dev.drover.mailbox.Letters.letter;
import static dev.drover.mailbox.Letters.met;
import static dev.drover.mailbox.Letters.status;
import static dev.drover.mailbox.Letters.work;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Seen;
import dev.drover.model.Terms;
import dev.drover.store.Copy;
import dev.drover.store.Progress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkTest {
    private static final String REPORT = "/resourceStatus/manifests/0/statusFeedback/values/0/fieldValue";

    private final Letter mine = letter("mine", "red");

    @Test
    void anOrderArrivesWithEveryTermAndEveryField() {
        Order.Put put = put(
                object("Gadget.example.com/shop/lamp", "spec: {none: null, empty: [], big: 123456789012345678}"),
                new Terms(true, Removal.ORPHAN, true, false, List.of("/spec/big"), true));
        Letter sent = Letter.of(put);
        assertThat(work(List.of(sent), Json.object()).letters()).containsExactly(sent);
        assertThat(sent.put()).isEqualTo(put);
    }

    @Test
    void theSealFollowsTheTermsButNotASuspension() {
        ObjectNode object = object("ConfigMap/shop/mine", "data: {colour: red}");
        assertThat(Letter.of(put(object, new Terms(false, Removal.DELETE, false, true)))
                        .seal())
                .isEqualTo(mine.seal());
        assertThat(Letter.of(put(object, new Terms(true, Removal.DELETE, false, false)))
                        .seal())
                .isNotEqualTo(mine.seal());
    }

    @Test
    void aWorkOfTheFirstFormatIsRead() {
        Work work = Work.read(yaml("""
                metadata: {name: copies-1}
                spec:
                  workload:
                    manifests:
                    - {apiVersion: v1, kind: Secret, metadata: {name: not-drovers}}
                    - apiVersion: apps/v1
                      kind: Deployment
                      metadata:
                        name: web
                        namespace: shop
                        labels: {drover.dev/hub: hub-1}
                        annotations:
                          drover.dev/hash: h
                          drover.dev/source: Deployment.apps/shop/web
                          drover.dev/letter: '{"seal":"s","uid":"u","removal":"Delete","adopt":true,"recreate":true,
                            "policies":["Propagation.drover.dev//p"],"edgeOwned":["/spec/replicas"]}'
                status:
                  resourceStatus:
                    manifests:
                    - resourceMeta: {group: apps, kind: Deployment, namespace: shop, name: web}
                      statusFeedback:
                        values:
                        - name: drover.dev/report
                          fieldValue:
                            string: '{"seal":"s","met":true,"pod":"p","copy":{"hash":"h","removal":"Delete","count":5,
                              "replicas":2,"observed":true,"waitsFor":"w","status":{"readyReplicas":1}}}'
                """), null, new Commons());
        assertThat(work.letters()).singleElement().satisfies(letter -> {
            assertThat(letter.put().terms())
                    .isEqualTo(new Terms(true, Removal.DELETE, false, false, List.of("/spec/replicas"), false));
            assertThat(letter.put().origin())
                    .isEqualTo(new Order.Origin("u", List.of(key("Propagation.drover.dev//p")), true));
            assertThat(List.of(
                            letter.hub(),
                            letter.seal(),
                            letter.put().hash(),
                            letter.put().version()))
                    .containsExactly("hub-1", "s", "h", "v1");
        });
        Receipt receipt = work.receipts().get(key("Deployment.apps/shop/web"));
        assertThat(receipt.isMet()).isTrue();
        assertThat(receipt.seen().condition())
                .isEqualTo(new Seen.Condition(new Document("{\"readyReplicas\":1}"), 2, true, "w"));
    }

    @Test
    void aReportCountsOnlyForTheLettersOfItsWork() {
        Letter others = letter("others", "red");
        ObjectNode status = status(List.of(mine, others), met(mine), met(others));
        assertThat(work(List.of(mine), status).receipts()).isEqualTo(Map.of(mine.key(), met(mine)));
    }

    @Test
    void aReportThatIsTooLargeOrNotJsonIsAProblemAndNeverMet() {
        for (String text :
                List.of("{\"met\":true,\"pod\":\"" + "x".repeat(Receipt.LIMIT) + "\"}", "met", "[".repeat(5000))) {
            ObjectNode status = status(List.of(mine), met(mine));
            ((ObjectNode) status.at(REPORT)).put("string", text);
            Receipt read = work(List.of(mine), status).receipts().get(mine.key());
            assertThat(read.isMet()).isFalse();
            assertThat(read.problem().message()).contains("64 KiB");
        }
    }

    @Test
    void anAgentCutsALargeStatusDownToItsSmallFields() {
        Seen small = Letters.seen(mine.put(), Removal.DELETE);
        Document status = Document.of(yaml("{phase: Up, log: " + "x".repeat(100_000) + "}"));
        Seen large = new Seen(
                small.source(),
                "9",
                small.shape(),
                List.of(),
                new Seen.Condition(status, 0, true, null),
                small.stamp(),
                0);
        Copy copy = new Copy(mine.source(), new Copy.Wish.Wanted(false), null, large, 9, Progress.NONE);
        Receipt sent = Receipt.of(mine.key(), mine.seal(), true, copy, null, "", 1000);
        Receipt read =
                work(List.of(mine), status(List.of(mine), sent)).receipts().get(mine.key());
        assertThat(read).isEqualTo(sent);
        assertThat(read.seen().condition().status().text()).isEqualTo("{\"phase\":\"Up\"}");
    }
}
