#pragma once

#include <QAbstractButton>

namespace tessera::ui {

/// A title that folds and unfolds what is below it.
class Section final : public QWidget {
public:
    /// It takes the body.
    Section(const QString& title, QWidget* body);

    /// It is checked while the section is unfolded.
    [[nodiscard]] QAbstractButton& header() const { return *m_header; }

private:
    QAbstractButton* m_header;
};

} // namespace tessera::ui
