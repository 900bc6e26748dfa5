#include "bench/contest.h"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <chrono>
#include <list>
#include <map>

namespace tessera::bench {
namespace {

JobControl sharedJob;
std::list<Contest> contests;

void timeWork(benchmark::State& state, const Work& work)
{
    for ([[maybe_unused]] const auto round : state) {
        const auto start = std::chrono::steady_clock::now();
        const std::shared_ptr<void> result = work();
        state.SetIterationTime(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
}

class MedianReporter final : public benchmark::BenchmarkReporter {
public:
    bool ReportContext(const Context& context) override
    {
        PrintBasicContext(&GetErrorStream(), context);
        return true;
    }

    void ReportRuns(const std::vector<Run>& runs) override
    {
        for (const Run& run : runs) {
            if (run.aggregate_name == "median")
                milliseconds[run.run_name.function_name] = run.GetAdjustedRealTime();
        }
    }

    std::map<std::string, double> milliseconds;
};

struct Outcome {
    bool allAgree = true;
    /// A pattern for the contests that missed their targets.
    std::string missed;
};

Outcome printRatios(std::map<std::string, double>& milliseconds)
{
    Outcome outcome;
    fmt::print("\n| Work | Against | Tessera, ms | Other, ms | Ratio | Target |\n|---|---|---|---|---|---|\n");
    for (const Contest& contest : contests) {
        const double ours = milliseconds[contest.name + "/tessera"];
        const double peers = milliseconds[contest.name + "/other"];
        if (ours == 0 || peers == 0)
            continue;
        const bool agree = !contest.agree || contest.agree(contest.ours().get(), contest.peer().get());
        const bool misses = peers / ours < contest.target;
        outcome.allAgree = outcome.allAgree && agree;
        if (misses)
            outcome.missed += fmt::format("{}^{}/", outcome.missed.empty() ? "" : "|", contest.name);
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.2f} | {}{}{} |\n", contest.name, contest.against, ours, peers,
                   peers / ours, contest.target > 0 ? fmt::format("{:.3g}", contest.target) : "",
                   misses ? ", missed" : "", agree ? "" : " RESULTS DIFFER");
    }
    return outcome;
}

/// A shared machine has slow moments, so a miss counts only if it happens three times running.
bool runContests()
{
    std::string pattern = benchmark::GetBenchmarkFilter();
    for (int attempt = 0; attempt < 3; ++attempt) {
        MedianReporter reporter;
        benchmark::RunSpecifiedBenchmarks(&reporter, pattern);
        const Outcome outcome = printRatios(reporter.milliseconds);
        if (!outcome.allAgree || outcome.missed.empty())
            return outcome.allAgree;
        pattern = outcome.missed;
    }
    fmt::print("\nThe targets marked above were missed three times running.\n");
    return false;
}

} // namespace

const JobControl& job()
{
    return sharedJob;
}

void enter(Contest contest)
{
    const Contest& entered = contests.emplace_back(std::move(contest));
    for (const auto& [side, work] : {std::pair("/tessera", entered.ours), std::pair("/other", entered.peer)}) {
        benchmark::RegisterBenchmark((entered.name + side).c_str(), timeWork, work)
            ->UseManualTime()
            ->Iterations(1)
            ->Repetitions(entered.rounds)
            ->Unit(benchmark::kMillisecond);
    }
}

} // namespace tessera::bench

int main(int argc, char** argv)
{
    using namespace tessera::bench;
    if (argc == 4 && argv[1] == std::string_view("--footprint")) {
        printFootprint(argv[2], argv[3] == std::string_view("tenfold"));
        return 0;
    }
    benchmark::Initialize(&argc, argv);
    const bool oneThread = argc > 1 && argv[1] == std::string_view("--one-thread");
    sharedJob.threads = oneThread ? 1 : 0;
    bool memoryFits = true;
    if (!oneThread && benchmark::GetBenchmarkFilter().empty()) {
        memoryFits = reportMemory();
        reportVertexCache();
    }
    enterGeometry();
    enterTerrain();
    enterReading();
    if (!oneThread) {
        enterOcclusion();
        enterDrawing();
        enterAdaptive();
        enterEmbossing();
        enterScaling();
        enterCommands();
    }
    return runContests() && memoryFits ? 0 : 1;
}
