package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EdgeSelectorTest {
    private static final Map<String, Map<String, String>> EDGES = new TreeMap<>(Map.of(
            "shop-1", Map.of("region", "EU", "example.com/gpu", ""),
            "shop-2", Map.of("region", "us"),
            "van-1", Map.of()));

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | shop-1 shop-2 van-1
            region=eu                   | shop-1
            region==eu                  | shop-1
            region = eu                 | shop-1
            region != eu                | shop-2 van-1
            region in (eu, us)          | shop-1 shop-2
            region notin(eu)            | shop-2 van-1
            example.com/gpu             | shop-1
            !region                     | van-1
            region in (eu,us),!example.com/gpu | shop-2
            -1                          | shop-1 van-1
            REGION=                     | shop-1 shop-2
            region= -2                  | shop-2
            shop region!=us,            | shop-1
            region=asia                 | ''
            """)
    void itTakesKubectlsSelectorsAndPartsOfNames(String filter, String expected) {
        EdgeSelector selector = EdgeSelector.parse(filter).orElseThrow();

        assertThat(String.join(
                        " ",
                        EDGES.keySet().stream()
                                .filter(name -> selector.matches(name, EDGES.get(name)))
                                .toList()))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"region in (eu", "region in eu", "=eu", "!", "!region=eu", "a=b=c", "size>3", "(eu)"})
    void itRefusesWhatIsMalformed(String filter) {
        assertThat(EdgeSelector.parse(filter)).isEmpty();
    }
}
