package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

/** The network may cut an answer anywhere, also within a character. */
class ReadersTest {
    private static final String ONE = "{\"metadata\":{\"name\":\"café ☃\"},\"items\":[{\"a\":1}],\"n\":1.50}";
    private static final String TWO = "{\"data\":{\"text\":\"a\\nb\"},\"large\":12345678901234567890}";
    private static final List<JsonNode> BOTH = List.of(Json.parse(ONE), Json.parse(TWO));

    private static void feed(Transfer.Reader reader, String text, int size) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        for (int from = 0; from < bytes.length; from += size) {
            reader.take(Arrays.copyOfRange(bytes, from, Math.min(bytes.length, from + size)));
        }
    }

    @Property(seed = "1")
    void aListingIsTheSameHoweverItIsCut(@ForAll @IntRange(min = 1, max = 200) int size, @ForAll boolean isCustom) {
        String items = "\"items\":[" + ONE + "," + TWO + "]";
        String metadata = "\"metadata\":{\"resourceVersion\":\"7\"}";
        List<JsonNode> seen = new ArrayList<>();
        ListReader reader = new ListReader(seen::add);

        feed(reader, "{" + (isCustom ? items + "," + metadata : metadata + "," + items) + "}\n", size);

        assertThat(seen).isEqualTo(BOTH);
        assertThat(reader.metadata().path("resourceVersion").asText()).isEqualTo("7");
    }

    @Property(seed = "1")
    void soIsAWatch(@ForAll @IntRange(min = 1, max = 200) int size) {
        List<JsonNode> seen = new ArrayList<>();
        feed(new EventReader(() -> {}, seen::add), ONE + "\n\n" + TWO + "\r\n{\"unfinished\":", size);
        assertThat(seen).isEqualTo(BOTH);
    }

    @Test
    void aListingThatIsNoJsonIsRefusedWithoutQuotingIt() {
        assertThatThrownBy(() -> feed(new ListReader(item -> {}), "{\"items\":[s3cret]}", 64))
                .hasMessageContaining("not a Kubernetes API server's")
                .hasMessageNotContaining("s3cret")
                .hasNoCause();
    }

    @Test
    void anEndlessEventIsRefused() {
        EventReader reader = new EventReader(() -> {}, event -> {});
        reader.take(new byte[EventReader.LONGEST / 2]);
        assertThatThrownBy(() -> reader.take(new byte[EventReader.LONGEST / 2 + 1]))
                .hasMessageContaining("larger than 64 MiB");
    }
}
