#pragma once

#include "scene/job.h"
#include "scene/mesh/preview.h"

#include <tessera/lod_chain.h>

namespace tessera::ui {

struct ChainRequest {
    ModelRef input;
    /// With none, the levels are those of the model's file.
    std::optional<LodChainOptions> options;

    bool operator==(const ChainRequest&) const = default;
};

/// Levels of detail that are ready to be drawn, the finest first.
struct ChainPreviews {
    ChainRequest request;
    std::vector<PreviewRef> levels;
    /// With their screen heights for an error of one pixel.
    std::vector<LodChain::Measure> measures;
    double height = 0;
};

ChainPreviews makeChainPreviews(const ChainRequest& request, const JobControl& job);

/// What is made of a chain, with a draft of that to show until it is ready.
template <class Result>
class AsyncChain {
public:
    /// Returns whether value() is the one for this request, and no draft.
    template <class Build>
    bool request(const JobContext& jobContext, const ChainRequest& wanted, Build build)
    {
        m_isFinal = m_final.request(jobContext, wanted, build);
        if (m_isFinal) {
            m_draft = {};
        } else if (wanted.options && !wanted.options->refining.simplification->isFast) {
            ChainRequest draft = wanted;
            draft.options->isQuick = draft.options->refining.simplification->isFast = true;
            m_hasDraft = m_draft.request(jobContext, draft, build);
            return false;
        }
        m_hasDraft = false;
        return m_isFinal;
    }

    /// It is from an earlier request unless isCurrent().
    [[nodiscard]] const Result& value() const { return m_hasDraft ? m_draft.value() : m_final.value(); }
    [[nodiscard]] bool isCurrent() const { return m_isFinal || m_hasDraft; }
    [[nodiscard]] std::optional<double> progress() const { return m_final.progress(); }
    void cancel()
    {
        m_draft.cancel();
        m_final.cancel();
    }

private:
    AsyncValue<ChainRequest, Result> m_draft;
    AsyncValue<ChainRequest, Result> m_final;
    bool m_isFinal = false;
    bool m_hasDraft = false;
};

} // namespace tessera::ui
