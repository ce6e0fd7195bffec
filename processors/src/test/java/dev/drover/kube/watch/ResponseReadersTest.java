package dev.drover.kube.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.ListPageReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that lists and watches parse wherever the network cuts a response, even within a character. */
class ResponseReadersTest {
    private static final String ONE = "{\"metadata\":{\"name\":\"café ☃\"},\"items\":[{\"a\":1}],\"n\":1.50}";
    private static final String TWO =
            "{\"data\":{\"text\":\"a\\nb\\u003c😀\"},\"large\":12345678901234567890,\"e\":-1e-7,\"z\":0,\"t\":true}";
    private static final List<JsonNode> BOTH = List.of(Json.parse(ONE), Json.parse(TWO));

    /** Every cut into three chunks, empty ones included, and every cut into chunks of one size with an empty last. */
    private static void forEachCut(String text, Consumer<List<byte[]>> check) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        for (int first = 0; first <= bytes.length; first++) {
            for (int second = first; second <= bytes.length; second++) {
                check.accept(List.of(
                        Arrays.copyOfRange(bytes, 0, first),
                        Arrays.copyOfRange(bytes, first, second),
                        Arrays.copyOfRange(bytes, second, bytes.length)));
            }
        }
        for (int size = 1; size <= bytes.length; size++) {
            List<byte[]> chunks = new ArrayList<>();
            for (int from = 0; from < bytes.length; from += size) {
                chunks.add(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + size)));
            }
            chunks.add(new byte[0]);
            check.accept(chunks);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{ITEMS,METADATA}\n", "{METADATA,ITEMS}\r\n", "{METADATA,ITEMS}"})
    void aListingIsTheSameHoweverItIsCut(String layout) {
        String text = layout.replace("ITEMS", "\"items\":[" + ONE + "," + TWO + "]")
                .replace("METADATA", "\"metadata\":{\"resourceVersion\":\"7\"}");

        forEachCut(text, chunks -> {
            List<JsonNode> seen = new ArrayList<>();
            ListPageReader reader = new ListPageReader(seen::add);
            chunks.forEach(reader::onChunk);

            assertThat(seen).isEqualTo(BOTH);
            assertThat(reader.metadata().path("resourceVersion").asText()).isEqualTo("7");
        });
    }

    @Test
    void aWatchIsTheSameHoweverItIsCut() {
        forEachCut(ONE + "\n\n" + TWO + "\r\n{\"unfinished\":", chunks -> {
            List<JsonNode> seen = new ArrayList<>();
            chunks.forEach(new WatchEventReader(() -> {}, seen::add)::onChunk);

            assertThat(seen).isEqualTo(BOTH);
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"items\":[{}]", "{\"items\":[]}{\"items\":[]}", "[{\"items\":[]}]", "{}"})
    void whatIsNotOneWholeListingIsRefusedHoweverItIsCut(String text) {
        forEachCut(text, chunks -> {
            ListPageReader reader = new ListPageReader(item -> {});
            assertThatThrownBy(() -> {
                        chunks.forEach(reader::onChunk);
                        reader.metadata();
                    })
                    .hasMessageContaining("not a Kubernetes API server's");
        });
    }

    @Test
    void aListingThatIsNoJsonIsRefusedWithoutQuotingIt() {
        assertThatThrownBy(() ->
                        new ListPageReader(item -> {}).onChunk("{\"items\":[s3cret]}".getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("not a Kubernetes API server's")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void aKeyMayBeLongerThanJacksonsOwnLimit() {
        String item = "{\"" + "k".repeat(60_000) + "\":1}";
        List<JsonNode> seen = new ArrayList<>();

        new ListPageReader(seen::add).onChunk(("{\"items\":[" + item + "]}").getBytes(StandardCharsets.UTF_8));
        new WatchEventReader(() -> {}, seen::add).onChunk((item + "\n").getBytes(StandardCharsets.UTF_8));
        seen.add(new ApiResponse(200, item).orThrow());

        assertThat(seen).extracting(each -> each.fieldNames().next().length()).containsExactly(60_000, 60_000, 60_000);
    }

    @Test
    void anEndlessValueIsRefused() {
        WatchEventReader reader = new WatchEventReader(() -> {}, event -> {});
        byte[] more = "x".repeat(1 << 20).getBytes(StandardCharsets.UTF_8);
        reader.onChunk("{\"a\":\"".getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> IntStream.range(0, 70).forEach(each -> reader.onChunk(more)))
                .hasMessageContaining("larger than 64 MiB");
    }
}
