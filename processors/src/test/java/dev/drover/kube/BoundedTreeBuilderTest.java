package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.core.ObjectLimits;
import dev.drover.core.ObjectLimits.Part;
import dev.drover.kube.http.ListPageReader;
import dev.drover.kube.watch.WatchEventReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class BoundedTreeBuilderTest {
    private static final String NEXT = "{\"metadata\":{\"name\":\"next\"}}";

    private static String nested(int levels) {
        return "{\"a\":".repeat(levels) + "1" + "}".repeat(levels);
    }

    /** The metadata comes last, as a custom object's does after a field such as {@code data}. */
    private static String object(String field, String value) {
        return "{\"" + field + "\":" + value + ",\"metadata\":{\"name\":\"odd\",\"resourceVersion\":\"7\"}}";
    }

    /** The object as a listing, a whole event and an event in pieces give it. Each must go on to the next object. */
    private static List<JsonNode> readEachWay(String object) {
        List<JsonNode> seen = new ArrayList<>();
        new ListPageReader(seen::add)
                .onChunk(("{\"items\":[" + object + "," + NEXT + "]}").getBytes(StandardCharsets.UTF_8));
        byte[] events = ("{\"object\":" + object + "}\n{\"object\":" + NEXT + "}\n").getBytes(StandardCharsets.UTF_8);
        WatchEventReader watch = new WatchEventReader(() -> {}, event -> seen.add(event.path("object")));
        watch.onChunk(events);
        for (int from = 0; from < events.length; from += 999) {
            watch.onChunk(Arrays.copyOfRange(events, from, Math.min(events.length, from + 999)));
        }
        assertThat(seen.stream().map(each -> each.at("/metadata/name").asText()))
                .containsExactly("odd", "next", "odd", "next", "odd", "next");
        return List.of(seen.get(0), seen.get(2), seen.get(4));
    }

    static Stream<Arguments> excesses() {
        return Stream.of(
                Arguments.of(Named.of("one level", nested(ObjectLimits.MAX_DEPTH)), ObjectLimits.TOO_DEEP),
                Arguments.of(Named.of("lists", "[".repeat(9000) + "]".repeat(9000)), ObjectLimits.TOO_DEEP),
                Arguments.of(Named.of("a number", "9".repeat(1_000_000)), ObjectLimits.NUMBER_TOO_LONG),
                Arguments.of(Named.of("a text", "\"" + "x".repeat(21_000_000) + "\""), ObjectLimits.TOO_LARGE));
    }

    @ParameterizedTest
    @MethodSource("excesses")
    void anObjectPastALimitIsNotedAndTheNextIsRead(String value, String excess) {
        for (JsonNode read : readEachWay(object("data", value))) {
            assertThat(Part.CONTENT.excessIn(read)).contains(excess);
            assertThat(Json.parse(Json.write(read)).has("metadata")).isTrue();
        }
    }

    @Test
    void aStatusIsJudgedApartFromTheRest() {
        for (JsonNode read : readEachWay(object("status", nested(1100)))) {
            assertThat(Part.STATUS.excessIn(read)).contains(ObjectLimits.TOO_DEEP);
            assertThat(Part.CONTENT.excessIn(read)).isEmpty();
        }
    }

    @Test
    void anObjectAtTheLimitIsReadWhole() {
        String object = object("data", nested(ObjectLimits.MAX_DEPTH - 1));
        assertThat(readEachWay(object)).containsOnly(Json.parse(object));
        assertThat(ObjectLimits.isTooDeep(Json.parse(object))).isFalse();
        assertThat(ObjectLimits.isTooDeep(Json.parse(nested(ObjectLimits.MAX_DEPTH + 1))))
                .isTrue();
    }

    @Test
    void anAnswerWithADeepObjectStillTellsItsVersion() {
        ApiResponse response = new ApiResponse(200, object("data", nested(1100)));
        assertThat(response.resourceVersion()).isEqualTo("7");
        assertThat(Part.CONTENT.excessIn(response.orThrow())).contains(ObjectLimits.TOO_DEEP);
    }
}
