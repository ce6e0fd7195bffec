package dev.drover.monitor.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.Fixtures;
import dev.drover.monitor.rules.FleetSnapshot.Column;
import dev.drover.monitor.rules.FleetSnapshot.Flag;
import dev.drover.monitor.rules.FleetSnapshot.Row;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EdgeListingTest {
    private static final List<Row> ROWS = IntStream.range(0, 2500)
            .mapToObj(n -> new Row(
                    "e%04d".formatted(n),
                    n % 5 == 0 ? Map.of("Region", "US") : Map.of(),
                    "",
                    n == 2400 ? List.of(new Flag("Silent", "")) : List.of(),
                    0,
                    Map.of()))
            .toList();
    private static final FleetSnapshot FLEET =
            new FleetSnapshot(ROWS, List.of(column("shop", "Failed"), column("logs", "Ready")));

    private static Column column(String name, String onLastEdge) {
        Map<String, Map<String, Integer>> cells = new HashMap<>();
        ROWS.stream().skip(1).forEach(row -> cells.put(row.name(), Map.of("Ready", 2)));
        cells.put("e2499", Map.of(onLastEdge, 2));
        return new Column(
                Fixtures.key("Propagation.drover.dev//" + name),
                name,
                false,
                List.of(),
                Optional.empty(),
                cells,
                FleetSnapshot.Times.NONE);
    }

    private static EdgeListing list(String edges, String policies, String state, int offset) {
        return EdgeListing.of(
                FLEET, List.of("shop", "logs"), new EdgeListing.EdgeFilter(edges, policies, state, offset));
    }

    @Test
    void theWorstThousandComeFirstAndTheStatesCoverAll() {
        EdgeListing listing = list("", "", "", 0);

        assertThat(listing.rows()).hasSize(1000).map(Row::name).startsWith("e2499", "e2400", "e0001");
        assertThat(listing.states()).isEqualTo(Map.of("Failed", 1, "Silent", 1, "Ready", 2497, "Empty", 1));
    }

    @Test
    void anOffsetPastTheEndGivesTheLastEdges() {
        EdgeListing listing = list("", "", "", 9000);

        assertThat(listing.offset()).isEqualTo(2000);
        assertThat(listing.rows()).hasSize(500).map(Row::name).endsWith("e2498", "e0000");
    }

    @ParameterizedTest
    @CsvSource({
        "region=us, '', '', 500",
        "REGION=, '', '', 500",
        "region!=us, '', '', 2000",
        "e249 region=us, '', '', 2",
        "region in (us), '', '', 500",
        "region in (us, '', '', 0",
        "'', '', Failed, 1",
        "'', log, Failed, 0",
        "'', log, Ready, 2498"
    })
    void theFilterIsThePages(String edges, String policies, String state, int matching) {
        assertThat(list(edges, policies, state, 0).matching()).isEqualTo(matching);
    }
}
