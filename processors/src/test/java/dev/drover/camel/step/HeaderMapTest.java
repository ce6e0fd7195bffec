package dev.drover.camel.step;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Random;
import org.apache.camel.util.CaseInsensitiveMap;
import org.junit.jupiter.api.Test;

class HeaderMapTest {
    @Test
    void itBehavesAsCamelsOwnMapThroughRandomChanges() {
        Random random = new Random(1);
        Map<String, Object> expected = new CaseInsensitiveMap();
        Map<String, Object> actual = new HeaderMap();
        for (int step = 0; step < 5000; step++) {
            String name = (random.nextBoolean() ? "Name" : "nAME") + random.nextInt(40);
            Object value = step;
            switch (random.nextInt(8)) {
                case 0 -> assertThat(actual.remove(name)).isEqualTo(expected.remove(name));
                case 1 ->
                    assertThat(actual.keySet().removeIf(each -> each.endsWith("7")))
                            .isEqualTo(expected.keySet().removeIf(each -> each.endsWith("7")));
                case 2 -> actual = new HeaderMap.Factory().newMap(actual);
                default -> assertThat(actual.put(name, value)).isEqualTo(expected.put(name, value));
            }
            assertThat(actual.containsKey(name)).isEqualTo(expected.containsKey(name));
            assertThat(actual.entrySet())
                    .containsExactlyInAnyOrderElementsOf(Map.copyOf(expected).entrySet());
        }
    }

    @Test
    void aCopyIsIndependentAndAnEntryWritesThrough() {
        Map<String, Object> original = new HeaderMap();
        original.put("Colour", "red");
        Map<String, Object> copy = new HeaderMap.Factory().newMap(original);

        copy.entrySet().iterator().next().setValue("blue");

        assertThat(copy.get("colour")).isEqualTo("blue");
        assertThat(original.get("COLOUR")).isEqualTo("red");
    }
}
